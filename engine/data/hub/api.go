package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/jostle/jostle/engine/internal/hubenv"
)

const (
	maxPageBytes = 16 << 20
	// The hub lists 1,000 entries on a page.
	maxPages = 200
)

// entry is a file or a folder in a listing.
type entry struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// OID is git's hash of the file or, where it has an LFS.OID, of the pointer to it.
	OID string `json:"oid"`
	LFS struct {
		OID string `json:"oid"`
	} `json:"lfs"`
}

// commit is huggingface_hub's dataset_info.
func (c *client) commit(ctx context.Context, a address) (string, error) {
	var info struct{ SHA string }
	_, err := c.getJSON(ctx, c.url("api/datasets/"+a.repo+"/revision/"+url.PathEscape(a.revision)+"?expand=sha"), &info)
	if err == nil && !hubenv.IsCommit(info.SHA) {
		err = fmt.Errorf("%s did not say which commit %s is; check HF_ENDPOINT", c.endpoint.Host, a.revision)
	}
	return info.SHA, err
}

// list is huggingface_hub's list_repo_tree, for the folder of an address.
func (c *client) list(ctx context.Context, a address) (entries []entry, err error) {
	folder, deep := a.folder()
	tree := strings.TrimSuffix("api/datasets/"+a.repo+"/tree/"+a.revision+"/"+url.PathEscape(folder), "/")
	next := c.url(tree + "?recursive=" + strconv.FormatBool(deep) + "&expand=false")
	for range maxPages {
		var page []entry
		if next, err = c.getJSON(ctx, next, &page); err != nil {
			return nil, err
		}
		if entries = append(entries, page...); next == "" {
			return entries, nil
		}
	}
	return nil, errors.New("there are too many files to look through; name a folder before the pattern")
}

// open is huggingface_hub's hf_hub_url.
func (c *client) open(ctx context.Context, a address) (io.ReadCloser, error) {
	file := url.URL{Path: "/" + a.path}
	response, err := c.get(ctx, c.url("datasets/"+a.repo+"/resolve/"+a.revision+file.EscapedPath()))
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// getJSON returns the address of the next page, if there is one.
func (c *client) getJSON(ctx context.Context, address string, into any) (next string, err error) {
	response, err := c.get(ctx, address)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	if err != nil {
		return "", err
	}
	if json.Unmarshal(text, into) != nil {
		// The sign-in page of a network answers like this.
		return "", passing("%s does not answer as a Hugging Face hub does", c.endpoint.Host)
	}
	links := strings.Join(response.Header.Values("Link"), ",")
	if link := regexp.MustCompile(`<([^>]+)>;\s*rel="?next\b`).FindStringSubmatch(links); link != nil {
		page, err := response.Request.URL.Parse(link[1])
		if err != nil {
			return "", errors.New("the hub's link to the rest of its list is broken")
		}
		return page.String(), nil
	}
	return "", nil
}
