package guest

import (
	"context"
	"errors"
	"runtime"
	"unsafe"

	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// server answers the host's calls. Its buffers are reused from one to the next.
type server struct {
	Module
	uses      map[int]*use
	out       abi.Writer
	inputs    []sdk.Input
	proposals []sdk.Proposal
	// declared, under test, has the declarations of each table of parameters that the plugin was given.
	declared map[unsafe.Pointer][]sdk.Param
}

// served is global because the exports of a module are plain functions.
var served server

func offer(module Module) { served = server{Module: module} }

// use is a perturbation or a model with its parameters.
type use struct {
	perturber sdk.Perturber
	model     *sdk.Model
	service   *Service
	setup     sdk.Setup
}

type batch struct {
	item, use, count int
	rows             abi.Reader
}

func (s *server) serve(request string, answer func(*server, batch)) []byte {
	r := abi.Reader{Rest: request}
	b := batch{item: r.U32(), use: r.U32(), count: r.U32()}
	b.rows = r
	s.out.Bytes = s.out.Bytes[:0]
	answer(s, b)
	// Nothing preempts a guest, so this is the only turn that the collector's goroutines get.
	runtime.Gosched()
	return s.out.Bytes
}

// eachValue answers a batch whose rows and payloads are values.
func (s *server) eachValue(b batch, answer func(row any) (any, error)) {
	for range b.count {
		row := abi.Reader{Rest: b.rows.String()}
		if value := row.Value(); row.Err != nil {
			s.writeError(row.Err)
		} else {
			s.writeValue(answer(value))
		}
	}
}

func (s *server) writeValue(value any, err error) {
	mark := len(s.out.Bytes)
	if err == nil {
		s.out.U8(abi.OK)
		start := s.out.Begin()
		err = s.out.Value(value)
		s.out.End(start)
	}
	if err != nil {
		s.out.Bytes = s.out.Bytes[:mark]
		s.writeError(err)
	}
}

func (s *server) writeError(err error) {
	status := abi.Broken
	if failure, ok := errors.AsType[*sdk.Failure](err); ok {
		status = abi.Refused + byte(failure.Kind)
	}
	s.out.U8(status)
	s.out.String(err.Error())
}

// table reads a value as a table, whose missing keys have zero values.
func table(value any) sdk.Params {
	t, _ := value.(map[string]any)
	return t
}

func stringList(value any) []string {
	conformed, _ := abi.Conform(sdk.Strings, value)
	list, _ := conformed.([]string)
	return list
}

func (s *server) configure(b batch) {
	s.eachValue(b, func(row any) (any, error) {
		if table(row).Bool("strict") {
			s.beStrict()
		}
		config, err := s.params(s.Config, table(row).Table("config"))
		if err != nil || s.Configure == nil {
			return nil, err
		}
		return nil, s.Configure(config, table(row).File("file"))
	})
}

func (s *server) open(b batch) {
	u := &use{}
	if s.uses == nil {
		s.uses = map[int]*use{}
	}
	s.uses[b.use] = u
	s.eachValue(b, func(row any) (any, error) {
		if table(row).String("kind") == "model" {
			return s.openModel(u, b.item, table(row))
		}
		perturbation := &s.Perturbations[b.item]
		params, err := s.params(perturbation.Params, table(row).Table("params"))
		if err == nil {
			u.perturber, err = perturbation.New(params)
		}
		return nil, err
	})
}

func (s *server) check(b batch) {
	check := &s.Checks[b.item]
	s.eachValue(b, func(row any) (any, error) {
		args, _ := row.([]any)
		for i, kind := range check.Args {
			args[i], _ = abi.Conform(kind, args[i])
		}
		return check.Call(context.Background(), args)
	})
}
