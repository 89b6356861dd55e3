// Package web is the HTTP server under every command that opens a port: where
// it listens, who may call it, and how it stops. The packages beneath it hold
// the probes and metrics, the classify API and the live page.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"
)

// DefaultTimeout is how long a request may take unless Options say otherwise.
const DefaultTimeout = 30 * time.Second

// Errors that lie in the Options.
var (
	ErrAddress     = errors.New("not HOST:PORT or a port number")
	ErrTokenNeeded = errors.New("other machines can reach this address, so it needs a token")
)

// Options say where a Server listens and who may call it.
type Options struct {
	// Address is HOST:PORT, or a port alone, which means loopback.
	Address string
	// Token, if set, is asked of every request but the health probes.
	Token string
	// Open allows an address off loopback without a Token.
	Open bool
	// Hosts are the names, besides localhost, under which a server without a
	// Token may be called. Off loopback, an empty list allows any.
	Hosts []string
	// Timeout bounds the time from a request's first byte to its answer.
	Timeout time.Duration
	Log     *zap.Logger
}

// Server holds a port from Listen until Close.
type Server struct {
	// Mux takes the routes.
	Mux *http.ServeMux
	// URL is the address to open in a browser on this machine.
	URL string

	server   *http.Server
	listener net.Listener
}

// Listen opens the port. Callers wait there until Start.
func Listen(options Options) (*Server, error) {
	address, err := resolve(options.Address)
	if err != nil {
		return nil, err
	}
	loopback := address.IP.IsLoopback()
	if !loopback && options.Token == "" && !options.Open {
		return nil, ErrTokenNeeded
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	if address.IP == nil || address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	address.Port = listener.Addr().(*net.TCPAddr).Port

	timeout := cmp.Or(options.Timeout, DefaultTimeout)
	s := &Server{Mux: http.NewServeMux(), URL: "http://" + address.String() + "/", listener: listener}
	s.server = &http.Server{
		Handler:        newGuard(s.Mux, options, loopback),
		ReadTimeout:    timeout,
		WriteTimeout:   2 * timeout, // leaves time to say that the first has passed
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       zap.NewStdLog(options.Log),
	}
	return s, nil
}

// Start answers requests in the background.
func (s *Server) Start() {
	go func() {
		if err := s.server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			s.server.ErrorLog.Print("the HTTP server stopped: ", err)
		}
	}()
}

func resolve(address string) (*net.TCPAddr, error) {
	if !strings.Contains(address, ":") {
		address = "127.0.0.1:" + address
	}
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return nil, ErrAddress
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrAddress, err)
	}
	return resolved, nil
}

// Close stops listening and gives the requests under way this long to finish.
func (s *Server) Close(patience time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		_ = s.server.Close()
	}
	_ = s.listener.Close() // still open if the server never started
}
