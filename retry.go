package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// retry rides out one kind of passing error, a bounded number of times. Any other error fails at once.
type retry struct {
	name, waitFor string
	texts         []string // an error with one of these in it is passing
	tries         int
	longestPause  time.Duration
}

func (r retry) register(ctx *pulumi.Context) (*pulumi.ErrorHook, error) {
	return ctx.RegisterErrorHook(r.name, func(args *pulumi.ErrorHookArgs) (bool, error) {
		pause, again := r.next(args.Errors)
		if !again {
			return false, nil
		}
		message := fmt.Sprintf("%s: waiting for %s", args.Name, r.waitFor)
		if err := ctx.Log.Info(message, &pulumi.LogArgs{Ephemeral: true}); err != nil {
			return false, err
		}
		time.Sleep(pause)
		return true, nil
	})
}

// next says whether to try again after these failures, newest first, and how long to pause before that.
func (r retry) next(failures []string) (time.Duration, bool) {
	if len(failures) == 0 || !r.matches(failures[0]) {
		return 0, false
	}
	tried := 0
	for _, failure := range failures {
		if r.matches(failure) {
			tried++
		}
	}
	return min(time.Duration(tried)*time.Second, r.longestPause), tried < r.tries
}

func (r retry) matches(failure string) bool {
	return slices.ContainsFunc(r.texts, func(text string) bool { return strings.Contains(failure, text) })
}
