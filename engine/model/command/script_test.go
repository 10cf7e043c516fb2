package command_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jostle/jostle/engine/internal/wav"
)

// TestMain makes the test binary serve as the model when it is started as one.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 2 && os.Args[1] == "model":
		serve()
	case len(os.Args) == 3 && os.Args[1] == "helper":
		// The connection closes when this process dies, on any system.
		if conn, err := net.Dial("tcp", os.Args[2]); err == nil {
			_, _ = conn.Read(make([]byte, 1))
		}
	default:
		os.Exit(m.Run())
	}
}

// serve answers one line at a time. The first word of an input can ask for a fault.
func serve() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	held := ""
	for lines.Scan() {
		var request struct {
			ID    int
			Input any
			Audio string
			Row   map[string]any
		}
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			panic(err)
		}
		answer := func(output any) string {
			line, _ := json.Marshal(map[string]any{"id": request.ID, "output": output, "slots": request.Row})
			return string(line) + "\n"
		}
		text, _ := request.Input.(string)
		switch verb, rest, _ := strings.Cut(text, " "); verb {
		case "print":
			fmt.Println(strings.ReplaceAll(rest, "ID", fmt.Sprint(request.ID)))
		case "die":
			fmt.Fprint(os.Stderr, strings.Repeat("warming up\n", 5000), "\x1b[31mout of memory\n")
			os.Exit(7)
		case "spawn":
			if err := exec.Command(os.Args[0], "helper", rest).Start(); err != nil {
				panic(err)
			}
			fallthrough
		case "hang":
			fmt.Fprintln(os.Stderr, "thinking")
			time.Sleep(time.Hour)
		case "flood":
			for {
				fmt.Print(strings.Repeat("x", 1<<20))
			}
		case "hold":
			held = answer(text)
		case "line":
			fmt.Print(answer(lines.Text()))
		case "pid":
			fmt.Print(answer(os.Getpid()))
		default:
			if request.Audio != "" {
				audio, err := wav.ReadFile(request.Audio)
				if err != nil {
					panic(err)
				}
				request.Input = []any{request.Audio, audio.Rate, len(audio.Samples)}
			}
			fmt.Print(answer(request.Input), held)
			held = ""
		}
	}
}
