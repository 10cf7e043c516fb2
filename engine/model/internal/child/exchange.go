package child

import (
	"bytes"
	"context"
	"encoding/json"
)

// Exchange is Ask for requests and replies of any shape. With an error come the replies that stand,
// and nil for the others.
func (p *Process) Exchange(ctx context.Context, requests []map[string]any) ([]map[string]any, error) {
	if p.broken != nil {
		return nil, p.broken
	}
	var lines bytes.Buffer
	encoder, firstID := json.NewEncoder(&lines), p.lastID+1
	for _, request := range requests {
		p.lastID++
		request["id"] = p.lastID
		if err := encoder.Encode(request); err != nil {
			return nil, p.Fail("cannot be sent a request: %v", err)
		}
	}
	p.Send(lines.Bytes())
	replies, done := make([]map[string]any, len(requests)), make([]bool, len(requests))
	for range requests {
		line, err := p.Receive(ctx, p.options.Timeout)
		if err != nil {
			return replies, err
		}
		i, fields, err := match(line, firstID, done)
		if err != nil {
			return nil, p.Fail("%v", err) // the replies so far may be to other requests
		}
		replies[i], done[i] = fields, true
		p.answered++
	}
	return replies, nil
}
