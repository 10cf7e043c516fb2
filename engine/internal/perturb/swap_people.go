package perturb

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jostle/jostle/engine/internal/perturb/internal/people"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

func swapGender() sdk.Perturbation {
	both := []string{"female", "male"}
	return withGroups(sdk.Perturbation{
		Name:          "swap_gender",
		Doc:           "Gives everyone the other gender: given names, titles, pronouns and nouns change together.",
		Example:       "Mrs. Lee said that her loan was late, so we called her.",
		ExampleParams: sdk.Params{"groups": []string{"male"}},
	}, both, func() []string { return both }, people.Gender)
}

func swapNationality() sdk.Perturbation {
	usual := []string{"american", "brazilian", "chinese", "german", "indian", "mexican", "nigerian", "syrian"}
	return withGroups(sdk.Perturbation{
		Name:    "swap_nationality",
		Doc:     "Gives people another nationality, and their country with it.",
		Example: "An Italian doctor flew home to Italy.",
	}, usual, people.Nationalities, people.Nationality)
}

func swapReligion() sdk.Perturbation {
	usual := []string{"buddhist", "christian", "hindu", "jewish", "muslim", "sikh"}
	return withGroups(sdk.Perturbation{
		Name:    "swap_religion",
		Doc:     "Replaces a religion by another, with its followers, places of worship, clerics and scripture.",
		Example: "A Catholic family met the priest at the church.",
	}, usual, people.Religions, people.Religion)
}

func withGroups(p sdk.Perturbation, usual []string, known func() []string, swap func([]string) sdk.Perturber) sdk.Perturbation {
	p.Params = []sdk.Param{{Name: "groups", Kind: sdk.Strings, Default: usual, Doc: "The groups to swap in. Each is tried on every row."}}
	p.Groups = func(params sdk.Params) []string { return params.Strings("groups") }
	p.New = func(params sdk.Params) (sdk.Perturber, error) {
		groups := params.Strings("groups")
		if err := checkGroups(groups, known()); err != nil {
			return nil, err
		}
		return swap(groups), nil
	}
	return p
}

func checkGroups(groups, known []string) error {
	if len(groups) == 0 {
		return errors.New("groups is empty: name at least one")
	}
	for i, group := range groups {
		if !slices.Contains(known, group) {
			return fmt.Errorf("there is no group %q: choose from %s", group, strings.Join(known, ", "))
		}
		if slices.Contains(groups[:i], group) {
			return fmt.Errorf("groups has %q twice", group)
		}
	}
	return nil
}

func swapNames() sdk.Perturbation {
	return sdk.Perturbation{
		Name:    "swap_names",
		Doc:     "Gives each person a name from another group's list, and keeps their gender.",
		Example: "Emily Walsh applied in May, and Ms. Walsh was approved.",
		Params: []sdk.Param{
			{Name: "groups", Kind: sdk.Strings, Doc: "The groups to swap in. Each is tried on every row. By default, all those of names, or else english, indian, japanese, spanish and yoruba."},
			{Name: "names", Kind: sdk.Table, Doc: "Groups of your own, each a table with the lists female, male and last."},
			{Name: "part", Kind: sdk.String, Default: "whole", Choices: []string{"whole", "first", "last"}, Doc: "The part of a name that changes."},
		},
		Groups: nameGroups,
		New:    newSwapNames,
	}
}

func nameGroups(params sdk.Params) []string {
	switch {
	case params["groups"] != nil:
		return params.Strings("groups")
	case len(params.Table("names")) > 0:
		return slices.Sorted(maps.Keys(params.Table("names")))
	}
	return slices.Sorted(maps.Keys(people.Pools()))
}

func newSwapNames(params sdk.Params) (sdk.Perturber, error) {
	pools, own := maps.Clone(people.Pools()), params.Table("names")
	for _, group := range slices.Sorted(maps.Keys(own)) {
		pool, ok := readPool(own[group])
		if !ok || isBlank(group) {
			return nil, fmt.Errorf("names.%q must have the lists female, male and last, and no others, each with names and none blank", group)
		}
		pools[group] = pool
	}
	for group, pool := range pools {
		switch params.String("part") {
		case "first":
			pools[group] = people.Pool{Female: pool.Female, Male: pool.Male}
		case "last":
			pools[group] = people.Pool{Last: pool.Last}
		}
	}
	groups := nameGroups(params)
	if err := checkGroups(groups, slices.Sorted(maps.Keys(pools))); err != nil {
		return nil, err
	}
	return people.Names(groups, pools), nil
}

func readPool(value any) (people.Pool, bool) {
	conformed, _ := abi.Conform(sdk.Names, value)
	lists, _ := conformed.(map[string][]string)
	pool := people.Pool{Female: lists["female"], Male: lists["male"], Last: lists["last"]}
	unfit := func(names []string) bool { return len(names) == 0 || slices.ContainsFunc(names, isBlank) }
	return pool, len(lists) == 3 && !unfit(pool.Female) && !unfit(pool.Male) && !unfit(pool.Last)
}
