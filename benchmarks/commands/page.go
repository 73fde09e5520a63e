package main

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/page"
)

// pageRows matches the rows that the manual shows: each command at least once.
var pageRows = strings.Join([]string{
	`: joined `,
	`^compact: (sample|session .*|(claude-code|codex|tiny-messages|chinese) 1M|huge-result 10M)$`,
	`^(compact (reference|o200k|messages|fit|focus)|explain|mcp|export): session 1M$`,
	`^(compact o200k|sweep|sweep compare|instruction): sample$`,
	`^(compact fit: session 100k|select: passages 1M|solve: mesh 100k|condense: points 20?k|fit: labelled (100k|1M))$`,
	`^((report|hook): claude-code|plugin: harness) 1M$`,
}, "|")

// pageStages matches those whose stages it shows.
const pageStages = `^compact: (joined .*|sample|session 10M)$`

// The names of the tables in the page.
const commandsTable, stagesTable = "commands", "stages"

// rewritePage measures the rows, and writes their tables to w and into a page. If a row fails, the page stays as it is.
func (b *bench) rewritePage(ctx context.Context, path string, w io.Writer, rows []row) error {
	if err := page.Check(path, commandsTable, stagesTable); err != nil {
		return err
	}
	var commands, stages strings.Builder
	if err := b.printCommands(ctx, io.MultiWriter(w, &commands), rows); err != nil {
		return err
	}
	hasStages := regexp.MustCompile(pageStages)
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !hasStages.MatchString(r.String()) })
	if err := b.printStages(ctx, io.MultiWriter(w, &stages), rows); err != nil {
		return err
	}
	return page.Rewrite(path, map[string]string{commandsTable: commands.String(), stagesTable: stages.String()})
}
