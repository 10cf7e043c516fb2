package predict

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// series is a run that started afresh, with those that resumed it. A model that is not pinned may have
// changed between two series, so --resume takes only the answers of the latest.
//
// The cache holds the latest series under a key of the model's own, and each shard notes there the series that
// it last started. A cache from the first release has neither: all its answers are of series 0.
type series struct {
	Number uint64 `json:"series"`
	// Shards is the number of parts that the run was cut into, or 0.
	Shards int `json:"shards,omitempty"`
}

// Begin finds the series of each model and, for a run that starts afresh, records it before any call:
// a run that dies at once must still put the earlier answers out of reach.
func (m Models) Begin(ctx context.Context, shard, shards int) error {
	// All read before any writes, since the judge may be the model itself.
	var fresh []*Predictor
	for _, p := range m {
		startsAfresh := !p.config.Resume && !p.config.DryRun
		if p.config.Cache == nil || p.pinned() || !startsAfresh && !p.config.Resume {
			continue
		}
		if err := p.findSeries(ctx, shard, shards); err != nil {
			return err
		}
		if startsAfresh {
			fresh = append(fresh, p)
		}
	}
	for _, p := range fresh {
		value, err := json.Marshal(series{p.series, shards})
		if err == nil {
			err = p.config.Cache.Put(ctx, p.seriesKeys(shard, shards), [][]byte{value, value})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Predictor) pinned() bool { return p.model.Pinned || p.spec.Version != "" }

// findSeries counts up and draws no random number, so that shards that start together agree.
func (p *Predictor) findSeries(ctx context.Context, shard, shards int) error {
	values, err := p.config.Cache.Get(ctx, p.seriesKeys(shard, shards))
	if err != nil {
		return err
	}
	var latest, own series
	for i, into := range []*series{&latest, &own} {
		if values[i] == nil {
			continue
		}
		if err := json.Unmarshal(values[i], into); err != nil {
			return fmt.Errorf("the cache's record of the latest run is damaged (%w): delete the cache, or pass --no-cache", err)
		}
	}
	joinsOtherShards := shards > 0 && latest.Shards == shards && own != latest
	if p.series = latest.Number; !p.config.Resume && !joinsOtherShards {
		p.series++
	}
	p.series = p.config.Shared.begin(p.identity, p.series)
	return nil
}

// seriesKeys are those of the latest series and of the shard's own.
func (p *Predictor) seriesKeys(shard, shards int) [][32]byte {
	return [][32]byte{
		sha256.Sum256(fmt.Appendf(nil, "series %x", p.identity)),
		sha256.Sum256(fmt.Appendf(nil, "series %x %d/%d", p.identity, shard, shards)),
	}
}
