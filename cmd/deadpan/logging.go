package main

import (
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"
)

func addLogFlags(root *cobra.Command) {
	level := zapcore.InfoLevel
	root.PersistentFlags().TextVar(&level, "log-level", level, "lowest `level` logged: debug, info, warn or error")
}

// newLogger logs to standard error: readable lines on a terminal, else JSON.
// It does not sample, as zap's production preset would, since each line may
// report a different dead letter.
func newLogger(command *cobra.Command) *zap.Logger {
	var level zapcore.Level
	_ = command.Flags().GetText("log-level", &level) // parsed already
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime, config.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if isTerminal(command.ErrOrStderr()) {
		encoder = zapcore.NewConsoleEncoder(config)
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(command.ErrOrStderr())), level))
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
