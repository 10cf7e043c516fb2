package html

import (
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"github.com/jostle/jostle/engine/report"
)

const (
	// maxAudio bounds the bytes of all recordings on a page, and maxClip those of one.
	maxAudio = 9 << 20
	maxClip  = 2 << 20
)

// clip is a recording. It is embedded once, however many cases have it.
type clip struct{ Source template.URL }

// addAudio embeds the recordings that there is room for, and counts the cases that are left without any.
func addAudio(cases []*caseView, open func(*report.Speech) (io.ReadCloser, error)) (clips []clip, silent int) {
	if open == nil {
		return nil, 0
	}
	room, numbers := maxAudio, map[[2]string]int{}
	embed := func(s report.Speech) int {
		key := [2]string{s.Audio, s.Clip}
		if _, tried := numbers[key]; !tried {
			numbers[key] = 0
			if data := readWAV(open, &s, min(room, maxClip)); data != nil {
				clips = append(clips, clip{template.URL("data:audio/wav;base64," + base64.StdEncoding.EncodeToString(data))})
				numbers[key], room = len(clips), room-len(data)
			}
		}
		return numbers[key]
	}
	for _, v := range inTurn(cases) {
		if v.source.Audio != "" {
			v.Clean = embed(report.Speech{Audio: v.source.Audio})
		}
		if v.source.Clip != "" {
			v.Noisy = embed(v.source)
		}
		if v.Clean == 0 && v.Noisy == 0 {
			silent++
		}
	}
	return clips, silent
}

// inTurn takes in turn each test's next case with a perturbed recording, and the worst of all the others.
func inTurn(cases []*caseView) []*speechView {
	cases = slices.DeleteFunc(slices.Clone(cases), func(v *caseView) bool {
		return v.Speech == nil || v.Speech.source.Audio == "" && v.Speech.source.Clip == ""
	})
	slices.SortStableFunc(cases, func(a, b *caseView) int { return b.Speech.Errors - a.Speech.Errors })
	var turns [][]*speechView
	taken := map[string]int{}
	for _, v := range cases {
		queue := ""
		if v.Speech.source.Clip != "" {
			queue = v.key.test
		}
		if taken[queue] == len(turns) {
			turns = append(turns, nil)
		}
		turns[taken[queue]] = append(turns[taken[queue]], v.Speech)
		taken[queue]++
	}
	return slices.Concat(turns...)
}

// readWAV returns nil for a file that is too long or is no recording. A stored case can name any
// path, and the page is meant to be passed around.
func readWAV(open func(*report.Speech) (io.ReadCloser, error), s *report.Speech, limit int) []byte {
	file, err := open(s)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil || len(data) > limit || len(data) < 12 || string(data[:4]) != "RIFF" || string(data[8:12]) != "WAVE" {
		return nil
	}
	return data
}
