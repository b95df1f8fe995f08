package mcpconform

import (
	"bytes"
	"reflect"
	"testing"
)

func TestEveryFieldOfConfigReachesTheRunner(t *testing.T) {
	for field := range reflect.TypeFor[Config]().Fields() {
		var cfg Config
		value := reflect.ValueOf(&cfg).Elem().FieldByIndex(field.Index)
		switch value.Kind() {
		case reflect.String:
			value.SetString("x")
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Float64:
			value.SetFloat(1)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		case reflect.Func:
			value.Set(reflect.MakeFunc(field.Type, nil))
		case reflect.Pointer:
			value.Set(reflect.New(field.Type.Elem()))
		case reflect.Interface:
			value.Set(reflect.ValueOf(&bytes.Buffer{}))
		default:
			value.SetInt(1)
		}
		if reflect.ValueOf(cfg.internal()).FieldByName(field.Name).IsZero() {
			t.Errorf("%s is lost", field.Name)
		}
	}
}
