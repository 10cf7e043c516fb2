package sdk

import (
	"context"
	"time"
)

// Adapter describes one type of model.
type Adapter struct {
	// Name is the model's type in a suite.
	Name string
	// Doc is one sentence, and Example the lines of a [model] table.
	Doc     string
	Example string
	// Params are the keys of [model] beside those that all adapters share.
	Params []Param
	// Earlier has, for each parameter added since answers were first cached, the value at which the
	// adapter answers as it did without it. Those answers are then still found. Never change an entry.
	Earlier Params
	// SendsLists says that its models send a request's Passages and Options. For any other adapter the
	// engine writes them into the input.
	SendsLists bool
	// New checks the setup. It must be quick: loading and connecting belong in Model.Start.
	New func(Setup) (*Model, error)
}

// Setup is what a suite says about its model.
type Setup struct {
	// Task is the suite's task; for the two models of asr-nlu it is asr or nlu, and for a judge or
	// another helper it is generation. For the embedder it is embedding: the output is a list of numbers.
	Task string
	// Dir is the folder that paths in the suite are relative to.
	Dir    string
	Params Params
	// Keys, if set, returns the keys of a table in Params in the order that the suite has them. The path
	// is the parameter's name, then keys, and numbers from 0 for the items of lists.
	Keys func(path ...string) []string
	// Inputs names the texts of a request. A prompt leaves one, named input.
	Inputs []string
	// Prompted says that the suite has a prompt of its own.
	Prompted bool
	// Timeout is the longest wait for one answer, which the adapter enforces. It, Concurrency and
	// BatchSize are zero where the suite leaves them to the adapter.
	Timeout     time.Duration
	Concurrency int
	BatchSize   int
	// Log shows the user a line of progress. It is never nil, and must not be given a secret.
	Log func(line string)
}

// Model answers requests. The engine adds prompts, label maps, retries, rate limits and the cache.
type Model struct {
	// Start, if set, runs once before the first Predict, and not at all when the cache has every
	// answer. An error from it stops the run.
	Start func(ctx context.Context) error
	// Predict fills out[i] for each in[i]. An error fails the whole batch; Answer.Err fails one.
	Predict func(ctx context.Context, in []Request, out []Answer) error
	// Close, if set, runs once at the end, whether or not Start ran.
	Close func() error
	// Name is shown in reports.
	Name string
	// Identity is whatever changes the answers and is not in the parameters, such as the hash of a
	// file. It is part of the cache key.
	Identity string
	// Pinned says that the parameters and Identity fix the answers, so a later run may reuse them.
	Pinned bool
	// Uncached says that asking is cheaper than a cache.
	Uncached bool
	// BatchSize is the most requests in one call, and Concurrency the most calls at once. Zero means 1.
	BatchSize   int
	Concurrency int
	// SampleRate is the rate that recordings are resampled to. Zero leaves them as they are.
	SampleRate int
	// Columns names the columns of the data that requests must carry in Row.
	Columns []string
	// System is the system prompt as the suite has it. The engine fills in its columns, and each request
	// carries the result.
	System string
	// Chats says that Predict sends a request's Messages. For any other model the engine writes them into the input.
	Chats bool
	// Omits names the lists that this model of an adapter with SendsLists does not send.
	Omits []string
	// Sent, if set, returns the prompt that Predict makes of a request, for reports.
	Sent func(*Request) any
	// Server names what answers, so that runs which share it can share its rate limit.
	Server string
	// Secrets has the values that answers may repeat, and that no report or cache may hold. Each maps
	// to what stands for it in a message, such as ${NAME}.
	Secrets map[string]string
}

// Request is one question to a model.
type Request struct {
	Inputs []string
	Audio  *Audio
	Row    map[string]any
	// System is the system prompt, with its columns filled in.
	System string
	Lists
}

// Answer is a model's reply to one request.
type Answer struct {
	// Output is the text, label, number, transcript or intent.
	Output any
	// Scores has a probability for each label.
	Scores map[string]float64
	// Entities are spans of the first input.
	Entities []Entity
	// Slots is what language understanding found beside the intent.
	Slots any
	// Alternatives are the further entries of an n-best list, best first.
	Alternatives []Answer
	// Meta has further facts for expressions and reports, such as finish_reason, confidence and origin.
	// The engine also reads tool_calls and usage, in the shapes of OpenAI's API, and the text under refusal.
	Meta map[string]any
	// Latency is measured by the engine where the adapter leaves it zero.
	Latency time.Duration
	Err     error
	// Call is set by the engine, where there is a prompt or a count of tokens.
	Call *Call
}

// Call is what was sent for an answer, and what that took.
type Call struct {
	// Prompt is the text or the messages, where that is more than the input.
	Prompt any
	// Metered says that the model reported its tokens.
	Metered                   bool
	InputTokens, OutputTokens int
	// Cost is nil without tokens or a price.
	Cost *float64
}

// Failure is an error that tells the engine what to do next. Any other error from a model is a
// fault on this side of the wire, and fails its requests without a retry.
type Failure struct {
	Kind FailureKind
	Err  error
	// After is how long the server asked a Transient failure to wait.
	After time.Duration
	// Unexplained says that a Refused failure may be the suite's fault as well as this request's. A run
	// stops if its first requests all get the same one.
	Unexplained bool
	// Declined says that the model or its filter chose not to answer, which a test can assert with refused.
	Declined bool
}

// FailureKind sorts failures by what follows from them.
type FailureKind int

// The kinds of failure.
const (
	Refused       FailureKind = iota // the model would not answer this request
	Transient                        // worth asking again
	Fatal                            // no later request can work, so the run stops
	Misconfigured                    // the suite or its secrets are wrong, so the run stops
)

func (f *Failure) Error() string { return f.Err.Error() }

func (f *Failure) Unwrap() error { return f.Err }
