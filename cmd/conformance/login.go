package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpconform/mcpconform"
	"github.com/mcpconform/mcpconform/internal/config"
	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/report"
)

const maxPort = 65535

func loginCommand() *cobra.Command {
	var cfg config.Config
	var name, metadataURL string
	var port int
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "login [--url URL | --config FILE]",
		Short: "Sign in to a server with a browser, and keep the tokens for later commands",
		Long: `Sign in to a server with a browser, and keep the tokens for later commands.

The tokens are stored where only you can read them, and are used for this server alone.
conformance logout forgets them. The variable BROWSER names the program to open.`,
		Example: `  conformance login --url https://example.com/mcp
  conformance login --url https://example.com/mcp --oauth-client-id my-client --port 8976
  conformance login --as second-user`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if port < 0 || port > maxPort {
				return fmt.Errorf("--port is %d; want 1 to %d", port, maxPort)
			}
			return withSite(cmd, cfg, name, func(settings *config.Settings, site *auth.Site, opts auth.LoginOptions) (string, error) {
				if settings.IgnoresLogin(opts.Name) {
					fmt.Fprintln(os.Stderr, "note: this user has other credentials, which runs will use in place of this login")
				}
				opts.MetadataURL = metadataURL
				opts.Port = port
				opts.Confirm = func(issuer string) bool { return confirmIssuer(cmd.Context(), issuer) }
				opts.Visit = func(address string) {
					fmt.Fprintf(os.Stderr, "Sign in at this address, with a browser on this machine:\n\n%s\n\n", report.Plain(address))
					if !noBrowser {
						openBrowser(address)
					}
				}
				return site.Login(cmd.Context(), opts)
			})
		},
	}
	addressFlags(cmd, &cfg)
	f := cmd.Flags()
	f.StringVar(&name, "as", "", "sign in as the user with this `NAME` among the project's identities")
	f.StringVar(&cfg.OAuthClientID, "oauth-client-id", "", "the `ID` of a client that is registered already; any secret is in "+auth.SecretVariable)
	f.StringVar(&metadataURL, "oauth-client-metadata", "", "the `URL` of your client ID metadata document, for an issuer that takes one")
	f.StringVar(&cfg.OAuthScope, "oauth-scope", "", "the `SCOPES` to ask for (default: those that the server names)")
	f.IntVar(&port, "port", 0, "wait for the browser at http://127.0.0.1:`PORT`/callback (default: any free port)")
	f.BoolVar(&noBrowser, "no-browser", false, "only print the address")
	return cmd
}

func logoutCommand() *cobra.Command {
	var cfg config.Config
	var name string
	var all bool
	cmd := &cobra.Command{
		Use:                   "logout [--url URL | --config FILE | --all]",
		Short:                 "Forget the tokens of a login, and ask their issuer to revoke them",
		DisableFlagsInUseLine: true,
		Args:                  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !all {
				return withSite(cmd, cfg, name, func(_ *config.Settings, site *auth.Site, opts auth.LoginOptions) (string, error) {
					return site.Logout(cmd.Context(), opts.Name)
				})
			}
			if cmd.Flags().NFlag() > 1 {
				return errors.New("--all forgets the logins of every server and user; leave out the other flags")
			}
			if err := auth.ForgetAll(); err != nil {
				return err
			}
			fmt.Println("forgot all logins; the issuers were not told, so the tokens last until they expire")
			return nil
		},
	}
	addressFlags(cmd, &cfg)
	cmd.Flags().StringVar(&name, "as", "", "forget the login of the user with this `NAME` among the project's identities")
	cmd.Flags().BoolVar(&all, "all", false, "forget every login, without contacting anyone")
	return cmd
}

// withSite does something about one user of the server, and prints what came of it.
func withSite(cmd *cobra.Command, cfg config.Config, name string, act func(*config.Settings, *auth.Site, auth.LoginOptions) (string, error)) error {
	if err := refuseEmpty(cmd, &cfg); err != nil {
		return err
	}
	leaveOpen(cmd.Flags(), &cfg)
	settings, err := config.Check(mcpconform.Files(), cfg)
	if err != nil {
		return err
	}
	printClientNotes(settings)
	site, opts, err := settings.Login(name)
	if err != nil {
		return settings.Explain(cmd.Context(), err)
	}
	outcome, err := act(settings, site, opts)
	if err != nil && cmd.Context().Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return settings.Explain(cmd.Context(), err)
	}
	fmt.Println(report.Plain(settings.Secrets.Redact(outcome)))
	return nil
}

func confirmIssuer(ctx context.Context, issuer string) bool {
	fmt.Fprintf(os.Stderr, "The server sends its users to sign in at another site:\n\n  %s\n\nDo you trust that site? [y/N] ", report.Plain(issuer))
	answers := make(chan string, 1)
	go func() { // a read of stdin cannot be interrupted, so it may end only with the program
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	defer fmt.Fprintln(os.Stderr)
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

// openBrowser starts one and leaves it running. No shell sees the address.
func openBrowser(address string) {
	command := []string{"xdg-open"}
	switch {
	case os.Getenv("BROWSER") != "":
		command = []string{os.Getenv("BROWSER")}
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return // xdg-open would take over the terminal
	}
	browser := exec.Command(command[0], append(command[1:], address)...)
	browser.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, auth.SecretVariable+"=") })
	err := proc.KeepArguments(browser)
	if err == nil {
		err = browser.Start()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "note: no browser could be opened, so open the address yourself:", report.Plain(err.Error()))
	}
}
