// Package kube is the little of a Kubernetes client that the rehearsal needs. client-go would add minutes to a
// cold build.
package kube

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// ErrNotFound is in the error for an object, or a kind of object, that does not exist.
var ErrNotFound = errors.New("not found")

// Object is a Kubernetes object, or a part of one, to send.
type Object = map[string]any

// Client talks to one API server.
type Client struct {
	server, token string
	http          *http.Client
}

// NewClient returns a client that trusts the PEM certificate ca.
func NewClient(server string, ca []byte, token string) *Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableCompression: true}
	return &Client{server, token, &http.Client{Transport: transport, Timeout: time.Minute}}
}

// Get decodes the object at path into out, unless that is nil.
func (c *Client) Get(ctx context.Context, path string, out any) error {
	return c.do(ctx, http.MethodGet, path, nil, out)
}

// Create adds an object to the collection at path, and decodes the answer into out, unless that is nil.
func (c *Client) Create(ctx context.Context, path string, object, out any) error {
	return c.do(ctx, http.MethodPost, path, object, out)
}

// Patch applies a JSON merge patch.
func (c *Client) Patch(ctx context.Context, path string, patch Object) error {
	return c.do(ctx, http.MethodPatch, path, patch, nil)
}

// Delete removes an object or a collection at once. One that is gone already is no error.
func (c *Client) Delete(ctx context.Context, path string) error {
	err := c.do(ctx, http.MethodDelete, path, Object{"gracePeriodSeconds": 0}, nil)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// List returns the items of the collection at path.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var list struct{ Items []T }
	err := c.Get(ctx, path, &list)
	return list.Items, err
}

func (c *Client) do(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.server+path, &body)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	req.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/merge-patch+json")
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return err
	case resp.StatusCode == http.StatusNotFound:
		return fmt.Errorf("%s %s: %w", method, path, ErrNotFound)
	case resp.StatusCode >= http.StatusMultipleChoices:
		var status struct{ Message string }
		_ = json.Unmarshal(answer, &status)
		return fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, status.Message)
	case out == nil:
		return nil
	}
	return json.Unmarshal(answer, out)
}

// Wait calls ready until it returns nil. When the time is up, the error holds ready's last.
func Wait(ctx context.Context, limit time.Duration, ready func() error) error {
	deadline := time.After(limit)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-deadline:
			return fmt.Errorf("after %v: %w", limit, err)
		case <-time.After(200 * time.Millisecond):
		}
	}
}
