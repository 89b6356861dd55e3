package main

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		assert.NotEmpty(t, command.Short, command.CommandPath())
		assert.Contains(t, command.Example, command.CommandPath())
		for _, sub := range command.Commands() {
			check(sub)
		}
	}
	root, _ := newRootCommand()
	check(root)
}

func TestVersionAndCompletion(t *testing.T) {
	assert.Equal(t, "deadpan version "+version()+"\n", deadpan(t, "", "--version").stdout)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		assert.Contains(t, deadpan(t, "", "completion", shell).stdout, "__complete")
	}
	assert.Contains(t, deadpan(t, "", "__complete", "dashboard", "--sin").stdout, "--since")
}
