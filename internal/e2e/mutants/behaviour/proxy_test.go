package behaviour

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/text/jq"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const maxFrame = 64 << 20

// proxy passes frames between stdio and a server, and applies a mutant to them.
type proxy struct {
	mutant
	calls sync.Map // the arguments of the tool's calls in flight, by request id
}

// serve runs the server until it ends.
func (p *proxy) serve(server string) error {
	cmd := exec.Command(server)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	// A read from stdin cannot be interrupted, so this ends with the process at the latest.
	requests := make(chan error, 1)
	go func() {
		requests <- relay(in, os.Stdin, p.request)
		_ = in.Close() // the server may have gone
	}()
	if err := relay(os.Stdout, out, p.response); err != nil {
		return errors.Join(err, cmd.Process.Kill())
	}
	if err := cmd.Wait(); err != nil {
		return err
	}
	return <-requests
}

// relay copies lines, letting edit change those that are JSON objects.
func relay(to io.Writer, from io.Reader, edit func(jsonval.Object) error) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxFrame)
	for lines.Scan() {
		line := bytes.Clone(lines.Bytes())
		value, _ := jsonval.Decode(line) // what is not JSON goes through as it is
		if frame := jsonval.Map(value); frame != nil {
			err := edit(frame)
			if err == nil {
				line, err = json.Marshal(frame)
			}
			if err != nil {
				return err
			}
		}
		if _, err := fmt.Fprintf(to, "%s\n", line); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (p *proxy) request(frame jsonval.Object) (err error) {
	params := jsonval.Map(frame["params"])
	if p.drop != "" && frame["method"] == p.drop {
		frame["method"] = "notifications/unheard"
	}
	name, _ := params["name"].(string)
	if frame["method"] != "tools/call" || !slices.Contains(strings.Fields(p.tool), name) {
		return nil
	}
	args := params["arguments"]
	if p.onResult != "" {
		p.calls.Store(jsonval.Key(frame["id"]), args)
	}
	if p.onArguments != "" {
		params["arguments"], err = apply(p.onArguments, args, args)
	}
	return err
}

func (p *proxy) response(frame jsonval.Object) (err error) {
	if frame["method"] != nil {
		return nil
	}
	args, called := p.calls.LoadAndDelete(jsonval.Key(frame["id"]))
	result := jsonval.Map(frame["result"])
	if called && p.tool == web {
		frame["result"], err = apply(p.onResult, result, args)
		return err
	}
	if !called || result["structuredContent"] == nil {
		return nil
	}
	data, err := apply(p.onResult, result["structuredContent"], args)
	if err != nil {
		return err
	}
	// The text must tell the same lie, or the protocol judge would catch the mutant first.
	text, err := json.Marshal(data)
	result["structuredContent"], result["content"] = data, []jsonval.Object{{"type": "text", "text": string(text)}}
	return err
}

func apply(edit string, input, args any) (any, error) {
	vars := jq.Vars{"args": args}
	program, err := jq.Compile("", edit, vars)
	if err != nil {
		return nil, err
	}
	return program.One(context.Background(), input, vars)
}
