// Package cache keeps a model's answers in a SQLite file that several runs may use at once.
package cache

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

const fileName = "answers.db"

// Cache maps keys to values. It is safe for concurrent use, also by several processes, and what Put
// has stored survives the death of the process.
type Cache struct {
	path string
	mu   sync.Mutex
	db   *sql.DB
	// The Put that holds writing stores all that are waiting, since a transaction costs more than its rows.
	writing sync.Mutex
	queue   sync.Mutex
	// waiting is a pointer so that a Cache stays comparable, as it was released.
	waiting *[]*write
}

// write is a Put that is under way. Only the holder of writing may use stored.
type write struct {
	keys   [][32]byte
	values [][]byte
	stored bool
}

// Open returns the cache in a folder. It touches no file: the first Put makes the folder and the database.
func Open(dir string) (*Cache, error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err != nil {
		return nil, fmt.Errorf("finding the cache folder: %w", err)
	}
	return &Cache{path: path, waiting: new([]*write)}, nil
}

// Get returns the value of each key, or nil where there is none.
func (c *Cache) Get(ctx context.Context, keys [][32]byte) ([][]byte, error) {
	values := make([][]byte, len(keys))
	if _, err := os.Stat(c.path); errors.Is(err, fs.ErrNotExist) {
		return values, nil
	}
	const query = "SELECT value, checksum FROM answers WHERE key = ?"
	err := c.transact(ctx, &sql.TxOptions{ReadOnly: true}, query, func(find *sql.Stmt) error {
		for i, key := range keys {
			var value []byte
			var stored any
			switch err := find.QueryRow(key[:]).Scan(&value, &stored); {
			case errors.Is(err, sql.ErrNoRows):
			case err != nil:
				return err
			case stored != checksum(key, value):
				return errDamaged
			default:
				values[i] = append([]byte{}, value...)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Put stores all the values, or none. A key's new value replaces its old one.
func (c *Cache) Put(ctx context.Context, keys [][32]byte, values [][]byte) error {
	if len(keys) != len(values) {
		return fmt.Errorf("the cache was given %d keys for %d values", len(keys), len(values))
	}
	own := &write{keys: keys, values: values}
	c.queue.Lock()
	*c.waiting = append(*c.waiting, own)
	c.queue.Unlock()

	c.writing.Lock()
	defer c.writing.Unlock()
	if own.stored {
		return nil
	}
	c.queue.Lock()
	writes := *c.waiting
	*c.waiting = nil
	c.queue.Unlock()
	// A write that was taken along by one that failed is tried again by its own Put.
	if !slices.Contains(writes, own) {
		writes = append(writes, own)
	}
	err := c.insert(ctx, writes)
	for _, w := range writes {
		w.stored = err == nil
	}
	return err
}

func (c *Cache) insert(ctx context.Context, writes []*write) error {
	return c.transact(ctx, nil, "INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", func(insert *sql.Stmt) error {
		for _, w := range writes {
			for i, key := range w.keys {
				if _, err := insert.Exec(key[:], w.values[i], checksum(key, w.values[i])); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Close releases the file.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db == nil {
		return nil
	}
	err := c.db.Close()
	c.db = nil
	return c.explain(err)
}

// checksum catches damage inside a value, which SQLite does not notice.
func checksum(key [32]byte, value []byte) int64 {
	return int64(crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, value))
}

// transact runs one statement's work in a transaction, and again for as long as the file is locked.
func (c *Cache) transact(ctx context.Context, options *sql.TxOptions, query string, work func(*sql.Stmt) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.explain(whileLocked(ctx, func() (err error) {
		if c.db == nil {
			if c.db, err = openDatabase(c.path); err != nil {
				return err
			}
		}
		// A transaction is short, and one that has begun should keep the answers that were paid for.
		tx, err := c.db.BeginTx(context.WithoutCancel(ctx), options)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		statement, err := tx.Prepare(query)
		if err == nil {
			err = work(statement)
		}
		if err != nil {
			return err
		}
		return tx.Commit()
	}))
}
