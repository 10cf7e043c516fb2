package openai

import (
	"context"
	"strings"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/internal/web"
	"github.com/jostle/jostle/sdk"
)

func (s *server) transcribe(ctx context.Context, request *sdk.Request) (sdk.Answer, error) {
	object, err := s.post(ctx, "audio/transcriptions", map[string]any{"file": web.WAV(wav.Encode(request.Audio))}, asForm)
	if err != nil {
		return sdk.Answer{}, err
	}
	text, ok := object["text"].(string)
	if !ok {
		return sdk.Answer{}, s.unexpected("a text", object)
	}
	return sdk.Answer{Output: strings.TrimSpace(text)}, nil
}

// asForm names a list as the API does, with [] at its end, and asks for the transcript as JSON.
func asForm(table orderedTable) (web.Body, error) {
	form := map[string]any{}
	for name, value := range table.fields {
		if _, isList := value.([]any); isList {
			name = strings.TrimSuffix(name, "[]") + "[]"
		}
		form[name] = value
	}
	if format, _ := form["response_format"].(string); !strings.HasSuffix(format, "json") {
		form["response_format"] = "json"
	}
	return web.Multipart(form)
}
