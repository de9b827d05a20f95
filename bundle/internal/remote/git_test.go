package remote

import (
	"net"
	"strings"
	"testing"
	"time"
)

func TestASilentServerIsGivenUp(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	_, err = runGit(t.Context(), 200*time.Millisecond, "", "ls-remote", "git://"+silent.Addr().String()+"/hooks")
	if err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("the error is %v", err)
	}
}
