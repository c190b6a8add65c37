// Package sdk holds what Caldera's thin provider bindings share.
//
// The packages below it bind the few resources that Caldera uses to the real, pinned plugins. They keep the
// official type tokens, property names and secret outputs, so state stays valid under the official Go SDKs.
package sdk

import (
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Plugin pins a provider plugin.
type Plugin struct{ Version, DownloadURL string }

// Register registers a resource of the plugin, and fills in the outputs of a new R.
func Register[R any, P interface {
	*R
	pulumi.Resource
}](ctx *pulumi.Context, plugin Plugin, token, name string, args any, opts []pulumi.ResourceOption) (*R, error) {
	pinned := []pulumi.ResourceOption{pulumi.Version(plugin.Version)}
	if plugin.DownloadURL != "" {
		pinned = append(pinned, pulumi.PluginDownloadURL(plugin.DownloadURL))
	}
	resource := new(R)
	if err := ctx.RegisterResource(token, name, Input(args), P(resource), append(pinned, opts...)...); err != nil {
		return nil, err
	}
	return resource, nil
}

// Invoke calls a function of the plugin.
func Invoke[R any](ctx *pulumi.Context, plugin Plugin, token string, args any) (*R, error) {
	result := new(R)
	err := ctx.Invoke(token, args, result, pulumi.Version(plugin.Version), pulumi.PluginDownloadURL(plugin.DownloadURL))
	return result, err
}

// Input turns maps, slices and structs with `pulumi` tags into Pulumi's own containers, and leaves nils out.
// Unlike pulumi.Any, it keeps an unknown or secret leaf from making the whole value unknown or secret.
func Input(value any) pulumi.Input {
	if input, ok := value.(pulumi.Input); ok || value == nil {
		return input
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return Input(v.Elem().Interface())
	case reflect.Slice:
		list := make(pulumi.Array, v.Len())
		for i := range list {
			list[i] = Input(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		object := pulumi.Map{}
		for key, entry := range v.Seq2() {
			put(object, key.String(), entry)
		}
		return object
	case reflect.Struct:
		object := pulumi.Map{}
		for i := range v.NumField() {
			put(object, v.Type().Field(i).Tag.Get("pulumi"), v.Field(i))
		}
		return object
	case reflect.String:
		return pulumi.String(v.String())
	default:
		return pulumi.Any(value)
	}
}

func put(object pulumi.Map, key string, value reflect.Value) {
	if input := Input(value.Interface()); input != nil {
		object[key] = input
	}
}
