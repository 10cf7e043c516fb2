// Package data lets a host hand the engine readers for further file formats, and stores that fetch data by
// address. The engine itself reads CSV, TSV, JSON, JSON Lines, CoNLL, SQuAD and plain text, from disk.
package data

import "io"

// Format reads one kind of file.
type Format struct {
	// Name is the value of data.format.
	Name string
	// Extensions, with their dots, pick the format where the suite names none.
	Extensions []string
	Open       func(File) (Reader, error)
}

// File is an open file with what the suite says about it.
type File struct {
	io.ReaderAt
	Size int64
	// Sheet is data.sheet.
	Sheet string
	// ClassNames asks for the names of classes in the place of their numbers, where the file has them.
	ClassNames bool
	// Note tells the user of a guess, such as which sheet was read.
	Note func(text string)
}

// Reader yields the records of one file.
type Reader interface {
	// Columns names the values of a record. It is nil for a grid, such as a spreadsheet, in which
	// the engine is to find the header.
	Columns() []string
	// Next returns the next record, or io.EOF. Values are those that JSON can hold, and the caller
	// keeps them. A grid yields its empty rows too, so that messages can give a row's number.
	// An error among the values is a cell that cannot be read: it stops the run if its column is used.
	Next() ([]any, error)
	Close() error
}
