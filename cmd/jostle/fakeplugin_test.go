package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// fakePlugin is a plugin that is a program, with the manifest in the file that its argument names. It
// answers each batch in reverse, notes the batch's size in the file `batches`, and prints each text.
// It misbehaves on the texts that fakeReply lists.
func fakePlugin() {
	manifest, err := os.ReadFile(os.Args[1])
	if err != nil {
		panic(err)
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 16<<20)
	var batch []fakeRequest
	for lines.Scan() {
		var request fakeRequest
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			panic(err)
		}
		if batch = append(batch, request); request.Remaining > 0 {
			continue
		}
		if log, err := os.OpenFile("batches", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			fmt.Fprintln(log, request.Perturb+request.Check, len(batch))
			_ = log.Close()
		}
		for ; len(batch) > 0; batch = batch[:len(batch)-1] {
			request := batch[len(batch)-1]
			reply := map[string]any{"output": json.RawMessage(manifest)}
			if !request.Describe {
				reply = fakeReply(request)
			}
			reply["id"] = request.ID
			_ = json.NewEncoder(os.Stdout).Encode(reply)
		}
	}
}

type fakeRequest struct {
	ID, Remaining         int
	Describe              bool
	Perturb, Check, Input string
	Seed                  uint64
	Args                  []string
	Params, Config        map[string]any
}

func fakeReply(request fakeRequest) map[string]any {
	text := request.Input + strings.Join(request.Args, "")
	fmt.Fprintln(os.Stderr, "saw", text)
	switch text {
	case "die":
		os.Exit(3)
	case "chatter":
		fmt.Println("hello")
	case "refuse":
		return map[string]any{"error": "not that one"}
	case "far":
		return map[string]any{"sites": []any{map[string]any{"start": 0, "end": 4, "text": ""}}}
	case "mute":
		return map[string]any{}
	}
	switch {
	case request.Check != "":
		return map[string]any{"output": !strings.Contains(text, "bad")}
	case request.Perturb == "seed":
		return map[string]any{"output": fmt.Sprint(text, " ", request.Seed, request.Config["suffix"])}
	}
	with, declared := request.Params["with"]
	if !declared {
		panic("no parameter with")
	}
	sites := []any{}
	for i, r := range []rune(text) {
		if r == 'o' {
			sites = append(sites, map[string]any{"start": i, "end": i + 1, "text": with})
		}
	}
	return map[string]any{"sites": sites}
}
