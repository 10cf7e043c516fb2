package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jostle/jostle/plugins/build/quickjs"
)

// libcNotices is where Debian's wasi-libc, which the engine links, has its licences.
const libcNotices = "/usr/share/doc/wasi-libc/copyright"

func scriptEngine() ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	return quickjs.Engine(context.Background(), filepath.Join(cache, "jostle", "built"))
}

// withScriptEngine adds the engine of JavaScript plugins to a program's files, and its licences to their notices.
func withScriptEngine(files []file) ([]file, error) {
	engine, err := scriptEngine()
	if err != nil {
		return nil, err
	}
	licence, err := quickjs.Licence(engine)
	if err != nil || licence == nil {
		return nil, errors.Join(errors.New("the JavaScript engine holds no licence"), err)
	}
	libc, err := os.ReadFile(libcNotices)
	if err != nil {
		return nil, fmt.Errorf("a release needs the licences of wasi-libc: %w", err)
	}
	notices := &files[slices.IndexFunc(files, func(f file) bool { return f.name == noticesFile })]
	notices.content = fmt.Appendf(notices.content, "\n==== QuickJS-ng, in %s: LICENSE ====\n\n%s\n==== wasi-libc, in %[1]s: copyright ====\n\n%[3]s", quickjs.FileName(), licence, libc)
	return append(files, file{quickjs.FileName(), engine, 0o644}), nil
}
