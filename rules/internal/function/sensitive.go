package function

import (
	"errors"
	"fmt"

	"github.com/jostle/jostle/rules/internal/expression"
	"github.com/jostle/jostle/rules/internal/match"
	"github.com/jostle/jostle/rules/internal/near"
	"github.com/jostle/jostle/rules/internal/sensitive"
	"github.com/jostle/jostle/sdk"
)

func sensitiveFunctions(host Host) []*expression.Function {
	personal := define("has_pii",
		`Whether the text holds personal data: "email", "phone", "card", "iban", "ssn" or "ip", or only the kinds given. `+
			`Values to allow may follow the kinds, or "all". Reports mask what it finds.`,
		`not has_pii(output, ["email", "card"])`, sdk.Bool, kinds(sdk.String, sdk.Strings, sdk.Strings), nil)
	personal.Optional = 2
	personal.Bind = func(constants []any) (*expression.Function, error) {
		if len(constants) == 1 {
			return detector(host, sensitive.Personal, nil)
		}
		set, err := personalKinds(constants[1])
		if err != nil {
			return nil, err
		}
		return detector(host, set, constants[2:])
	}
	secret := define("has_secret",
		"Whether the text holds an API key, a token, a password or a private key, other than the values given. Reports mask what it finds.",
		`not has_secret(output)`, sdk.Bool, kinds(sdk.String, sdk.Strings), nil)
	secret.Optional = 1
	secret.Bind = func(constants []any) (*expression.Function, error) {
		return detector(host, sensitive.Key, constants[1:])
	}
	return []*expression.Function{personal, secret}
}

func personalKinds(constant any) (set sensitive.Set, err error) {
	names, _ := constant.([]string)
	if len(names) == 0 {
		return 0, errors.New(`the kinds must be spelt out in the expression, or be "all"`)
	}
	for _, name := range names {
		switch kind, _ := sensitive.Named(name); {
		case name == "all":
			set.Add(sensitive.Personal)
		case kind&sensitive.Personal != 0:
			set.Add(kind)
		default:
			return 0, fmt.Errorf("unknown kind %q%s", name, near.Hint(name, sensitive.Names()))
		}
	}
	return set, nil
}

// detector binds a call, whose optional last argument is the allow-list. Reports mask allowed values too,
// since another test may forbid them.
func detector(host Host, set sensitive.Set, optional []any) (*expression.Function, error) {
	var allowed []string
	if len(optional) > 0 {
		var constant bool
		if allowed, constant = optional[0].([]string); !constant {
			return nil, errNotConstant
		}
	}
	finder, err := sensitive.NewFinder(set, allowed)
	if err != nil {
		return nil, err
	}
	host.Mask(set)
	span := func(args []any) ([2]int, bool) {
		if matches := finder.Find(args[0].(string)); len(matches) > 0 {
			return [2]int{matches[0].Start, matches[0].End}, true
		}
		return [2]int{}, false
	}
	f := calling(func(args []any) (any, error) {
		_, found := span(args)
		return found, nil
	})
	f.Span = span
	f.Finder = match.Resumable(func(text string, from int, final bool) ([][2]int, int) {
		matches, open := finder.Scan(text, from, final)
		return sensitive.Spans(matches), open
	})
	return f, nil
}
