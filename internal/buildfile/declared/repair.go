package declared

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

// repair gives a download that nothing fixes its slot, its lookup and its help, which says why if there is no lookup.
func (d Declaration) repair(download *model.Download) {
	if !d.Slot.Open() && lookup.Literal(d.Revision) {
		d.Slot = lookup.InPlace(cmp.Or(d.Holder, d.Revision.Span), d.Revision.Span, "#")
	}
	download.Help = d.Help
	if d.Varies || IsComputed(d.URL) {
		download.Help = "it varies from build to build, so each value needs its own pin: " + d.Help
		return
	}
	switch download.Slot = d.Slot; d.By {
	case model.ByCommit:
		download.Lookup, download.Help = d.commit()
	case model.ByHash:
		download.Lookup, download.Help = d.hash()
	}
	if download.Lookup != nil {
		download.Help = "run `lockcheck pin`, or " + d.Help
	}
}

// commit returns a lookup, or else help.
func (d Declaration) commit() (*engine.Lookup, string) {
	switch fault := lookup.CommitFault(d.Revision.Value); {
	case fault != "":
		return nil, fault + ": write all of the commit, as `git rev-parse` prints it in a clone"
	case d.Revision.Value != "" && (IsComputed(d.Revision) || !d.Slot.Open()):
		return nil, "a variable gives the revision, and may have other uses: " + d.Help
	}
	revision := strings.TrimPrefix(cmp.Or(d.Revision.Value, d.Default), "origin/")
	return lookup.FillCommit(d.Slot, engine.Repository{Address: d.Source}, revision, d.Also...), d.Help
}

// hash returns a lookup, or else help.
func (d Declaration) hash() (*engine.Lookup, string) {
	address, encode := cmp.Or(d.Source, d.URL.Value), hex.EncodeToString
	if d.Base64 {
		encode = base64.StdEncoding.EncodeToString
	}
	if hash := lookup.FillHash(d.Slot, address, encode); hash != nil {
		return hash, ""
	}
	if raw := lookup.FillRaw(d.URL); raw != nil && len(d.Mirrors) == 0 {
		return raw, ""
	}
	if d.Slot.Open() && strings.HasPrefix(address, "http") {
		return nil, "its address names no release, so what it serves may change: name one and run `lockcheck pin`, or " + d.Help
	}
	return nil, d.Help
}
