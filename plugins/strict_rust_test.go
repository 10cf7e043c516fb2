//go:build integration

package plugins_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const misspeltRust = `use jostle::{Item, Kind, Module, Param};
jostle::export!(Module::new().version("1.2.0")
    .item(Item::perturbation("right", |s, _, _| { assert!(s.params["times"].int() == 0 && s.params.entries().is_empty()); Ok(()) })
        .param(Param::new("times", Kind::Int, "")))
    .item(Item::perturbation("name", |s, _, _| { s.params["tims"].int(); Ok(()) }))
    .item(Item::perturbation("config", |s, _, _| { s.config["langauge"].str(); Ok(()) })));
`

func TestTheRustKitCatchesAMisspeltParameter(t *testing.T) {
	dir := t.TempDir()
	kit, err := filepath.Abs("../sdk/rust")
	crate := fmt.Sprintf(`package = { name = "misspelt", edition = "2021" }
lib = { path = "lib.rs", crate-type = ["cdylib"] }
dependencies.jostle.path = %q
`, kit)
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	if err := errors.Join(err, write("Cargo.toml", crate), write("lib.rs", misspeltRust)); err != nil {
		t.Fatal(err)
	}
	wantStrictOnlyUnderTest(t, dir, "", `"tims", which it does not declare`, `"langauge", which it does not declare`)
}
