package plugins

import (
	"context"
	"fmt"

	"github.com/jostle/jostle/plugins/internal/sandbox"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

func (p *Plugin) check(name string, index int) sdk.Check {
	if p.program != nil {
		return p.programCheck(name, index)
	}
	item, use := &p.Description.Checks[index], p.module.Item(index)
	call := func(ctx context.Context, args []any) (any, error) {
		row, err := checkArgs(item, args)
		if err != nil {
			return nil, err
		}
		value, err := ask(ctx, use, sandbox.Check, row)
		if err != nil {
			return nil, err
		}
		return checkResult(item, value)
	}
	return sdk.Check{
		Name: name, Doc: item.Doc, Example: item.Example, Args: item.Args, Result: item.Result,
		Call: func(ctx context.Context, args []any) (any, error) {
			result, err := call(ctx, args)
			return result, p.named(err)
		},
	}
}

func checkArgs(item *abi.Item, args []any) ([]any, error) {
	if len(args) != len(item.Args) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", item.Name, len(item.Args), len(args))
	}
	row := make([]any, len(args))
	for i, kind := range item.Args {
		var ok bool
		if row[i], ok = abi.Conform(kind, args[i]); !ok {
			return nil, fmt.Errorf("argument %d of %s must be of kind %s", i+1, item.Name, kind)
		}
	}
	return row, nil
}

func checkResult(item *abi.Item, value any) (any, error) {
	result, ok := abi.Conform(item.Result, value)
	if !ok || !isJSON(value) {
		return nil, sandbox.Malformed(fmt.Sprintf("%s must give a value of kind %s", item.Name, item.Result))
	}
	return result, nil
}
