package speech

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jostle/jostle/engine/internal/speech/adjudicate"
	"github.com/jostle/jostle/engine/internal/task"
	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/rules/suite"
)

// What a test set keeps beside its truth file.
const (
	usualMap      = "mappings.adjmap"
	usualAudioDir = "audio"
)

func readMap(config task.Config) (adjudicate.Map, error) {
	path := config.Data.Adjmap
	if path == "" {
		path = filepath.Join(config.DataDir, usualMap)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if config.Log != nil {
			config.Log("applying the adjudication map " + path)
		}
	}
	content, err := suite.ReadFile(path, adjudicate.MaxMapBytes, "no map is that large")
	if err != nil {
		return nil, fmt.Errorf("the adjudication map cannot be read: %w; correct data.adjmap", err)
	}
	return adjudicate.ParseMap(path, content)
}

// audioPath returns the recording that a row names, or "" if it names none. Truth files travel
// between systems, so either slash separates folders, and the ending may be left out.
func (s *scorer) audioPath(item *task.Item) string {
	if !s.hears || len(item.Inputs) == 0 || strings.TrimSpace(item.Inputs[0]) == "" {
		return ""
	}
	name := filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(item.Inputs[0]), `\`, "/"))
	paths := []string{filepath.Join(s.config.DataDir, usualAudioDir, name), filepath.Join(s.config.DataDir, name)}
	if filepath.IsAbs(name) {
		paths = []string{name}
	} else if dir := s.config.Data.AudioDir; dir != "" {
		paths = []string{filepath.Join(dir, name)}
	}
	for _, ending := range []string{"", ".wav", ".flac", ".pcm", ".raw"} {
		for _, path := range paths {
			if info, err := os.Stat(path + ending); err == nil && !info.IsDir() {
				return path + ending
			}
		}
	}
	if _, err := os.Stat(filepath.Dir(paths[0])); err != nil {
		return paths[len(paths)-1]
	}
	return paths[0]
}

// recordings are the files of a task that hears.
type recordings struct{ *scorer }

func (s *scorer) Files() task.Files {
	if !s.hears || s.config.Recorded {
		return nil
	}
	return recordings{s}
}

// recording returns what a row names. As in a NeMo manifest, offset and duration pick a stretch. A duration
// alone only describes the file.
func (r recordings) recording(item *task.Item) (rec wav.Recording, err error) {
	rec = wav.Recording{Path: r.audioPath(item), RawRate: r.config.Data.SampleRate}
	offset := extra(item, extraOffset)
	if isBlank(offset) {
		return rec, nil
	}
	if rec.Offset, err = seconds("offset", offset); err != nil {
		return rec, err
	}
	if duration := extra(item, extraDuration); !isBlank(duration) {
		rec.Duration, err = seconds("duration", duration)
	}
	return rec, err
}

func isBlank(cell any) bool { return strings.TrimSpace(record.Written(cell)) == "" }

func seconds(column string, cell any) (float64, error) {
	n, ok := record.Number(cell)
	if !ok || n < 0 {
		return 0, fmt.Errorf("the %s is %s, not a number of seconds; correct it, or rename the column if it means something else", column, record.Shown(cell))
	}
	return n, nil
}

func (r recordings) Check(item *task.Item) error {
	rec, err := r.recording(item)
	if err != nil {
		return err
	}
	return rec.Check()
}

func (r recordings) Load(item *task.Item) (bytes int64, err error) {
	rec, err := r.recording(item)
	if err != nil {
		return 0, err
	}
	if item.Audio, err = rec.Read(); err != nil {
		return 0, err
	}
	return 4 * int64(len(item.Audio.Samples)), nil
}

func (recordings) Attach(item *task.Item, c *report.Case, stem string) []byte {
	c.Speech.Clip = "clips/" + stem + ".wav"
	return wav.Encode(item.Audio)
}

func (recordings) Attachment(c *report.Case) *string {
	if c.Speech == nil {
		return nil
	}
	return &c.Speech.Clip
}
