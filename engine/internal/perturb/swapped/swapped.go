// Package swapped lets the engine ask whom a swap of groups has changed, without the swaps' word lists in reach.
package swapped

import "github.com/jostle/jostle/engine/internal/perturb/internal/people"

// Subjects are the people, nation or religion that a swap has changed.
type Subjects = people.Subjects
