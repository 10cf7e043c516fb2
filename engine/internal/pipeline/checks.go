package pipeline

import (
	"context"

	"github.com/jostle/jostle/engine/report"
)

func (e *evaluator) startJob(ctx context.Context, _ []row, _ []*test) context.Context { return ctx }

func (e *evaluator) exchange(context.Context, *outcome) report.Exchange { return report.Exchange{} }
