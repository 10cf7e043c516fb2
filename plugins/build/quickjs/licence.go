package quickjs

import (
	"github.com/jostle/jostle/plugins/build/internal/section"
	"github.com/jostle/jostle/plugins/internal/wasm"
)

// licenceSection carries QuickJS's licence into every plugin, as that licence asks.
const licenceSection = "license"

// Licence returns the licence of the QuickJS in an engine or a plugin, or nil.
func Licence(module []byte) (licence []byte, err error) {
	defer wasm.Catch(&err)
	for id, content := range section.All(module) {
		if r := (wasm.Reader{Rest: content}); id == wasm.SectionCustom && string(r.Vector()) == licenceSection {
			return r.Rest, nil
		}
	}
	return nil, nil
}

func withLicence(engine, licence []byte) []byte {
	return wasm.AppendVector(append(engine, wasm.SectionCustom), append(wasm.AppendVector(nil, licenceSection), licence...))
}
