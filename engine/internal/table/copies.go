package table

import "github.com/jostle/jostle/engine/data"

// Copies has the fetched files of each address.
type Copies map[string][]data.Copy

// Add lists the files under the address that was asked for, and each under its own.
func (c Copies) Add(address string, files []data.Copy) {
	c[address] = files
	for _, file := range files {
		c[file.Address] = []data.Copy{file}
	}
}

// Expand puts the addresses of its files in the place of each address.
func (c Copies) Expand(paths []string) (expanded []string) {
	for _, path := range paths {
		if c[path] == nil {
			expanded = append(expanded, path)
		}
		for _, file := range c[path] {
			expanded = append(expanded, file.Address)
		}
	}
	return expanded
}

// local returns where a file of the data lies on disk.
func (c Copies) local(path string) string {
	if files := c[path]; files != nil {
		return files[0].Path
	}
	return path
}
