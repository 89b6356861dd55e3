package main

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/deadpan/deadpan/stream/web"
)

// httpFlags are shared by every command that opens a port.
type httpFlags struct {
	web.Options
	tokenFile string
	// anyPort moves to a free port when the default one is taken.
	anyPort bool
}

// addHTTPFlags adds --http with this default. A command that shows only probes
// and metrics is open: it needs no token off loopback.
func addHTTPFlags(command *cobra.Command, address, purpose string, open bool) *httpFlags {
	h, flags := &httpFlags{Options: web.Options{Open: open}}, command.Flags()
	flags.StringVar(&h.Address, "http", address, "`address` for "+purpose+": HOST:PORT, or a port alone for loopback")
	flags.StringVar(&h.tokenFile, "token-file", "", "`file` with a token that every request but the health probes must carry (default: the variable DEADPAN_TOKEN)")
	flags.StringSliceVar(&h.Hosts, "allow-host", nil, "host `names`, besides localhost, by which the server may be called")
	if !open {
		flags.BoolVar(&h.Open, "no-token", false, "let anyone who can reach an address off loopback use it")
	}
	return h
}

func (h *httpFlags) listen(command *cobra.Command, log *zap.Logger) (*web.Server, error) {
	options := h.Options
	options.Log = log
	var err error
	if options.Token, err = h.readToken(); err != nil {
		return nil, err
	}
	server, err := web.Listen(options)
	if _, refused := errors.AsType[*net.OpError](err); refused && h.anyPort && !command.Flags().Changed("http") {
		options.Address = "0"
		server, err = web.Listen(options)
	}
	switch {
	case errors.Is(err, web.ErrTokenNeeded):
		return nil, usageErrorf("--http %s: %w; set DEADPAN_TOKEN or --token-file, or waive it with --no-token", h.Address, err)
	case errors.Is(err, web.ErrAddress):
		return nil, usageErrorf("--http %q: %w", h.Address, err)
	case err != nil:
		return nil, fmt.Errorf("--http %s: %w", h.Address, err)
	}
	return server, nil
}

func (h *httpFlags) readToken() (string, error) {
	token, err := readSecret(h.tokenFile, "DEADPAN_TOKEN")
	if err != nil {
		return "", usageErrorf("--token-file: %w", err)
	}
	if token = strings.TrimSpace(token); token == "" && h.tokenFile != "" {
		return "", usageErrorf("--token-file %s is empty", h.tokenFile)
	}
	return token, nil
}
