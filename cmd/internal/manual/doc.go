// Package manual holds the tests that run the README and the docs. A fenced block is marked by the
// words after its language:
//
//	toml file=NAME   (any language) is written to that file, in the page's own empty folder
//	toml             is a suite, or part of one, and must compile
//	python           runs in that folder at the page's end, after the page's earlier blocks, with the package jostle
//	sh               runs in that folder, with jostle on PATH and the checkout in $JOSTLE, and must exit 0
//	sh exit=N        must exit with N
//	sh in=checkout   runs at the root of a copy of the checkout
//	sh needs=TOOL    tells the reader of the source what CI must install
//	sh norun         needs a paid service, a cluster or an installer, or is CI itself
package manual
