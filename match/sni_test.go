package match_test

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/routekit/routekit/match"
)

// A scriptedConn reads from a reader and keeps what is written.
type scriptedConn struct {
	net.Conn
	in  io.Reader
	out bytes.Buffer
}

func (c *scriptedConn) Read(p []byte) (int, error)  { return c.in.Read(p) }
func (c *scriptedConn) Write(p []byte) (int, error) { return c.out.Write(p) }

// clientHello returns crypto/tls's first message, in records of the given size.
func clientHello(name string, recordSize int) (records []byte) {
	conn := &scriptedConn{in: bytes.NewReader(nil)}
	_ = tls.Client(conn, &tls.Config{ServerName: name}).Handshake() // fails, for want of an answer
	const headerSize = 5
	header, body := conn.out.Bytes()[:3], conn.out.Bytes()[headerSize:]
	for piece := range slices.Chunk(body, recordSize) {
		records = append(append(append(records, header...), byte(len(piece)>>8), byte(len(piece))), piece...)
	}
	return records
}

// readSNI also checks that nothing is lost and nothing is written.
func readSNI(t *testing.T, sent []byte, deliver func(io.Reader) io.Reader) (string, error) {
	t.Helper()
	conn := &scriptedConn{in: deliver(bytes.NewReader(sent))}
	sni, replay, err := match.ReadSNI(conn)
	var got bytes.Buffer
	_, _ = io.CopyN(&got, replay, 3) // by Read, and the rest by WriteTo
	_, _ = io.Copy(&got, replay)
	if !bytes.Equal(got.Bytes(), sent) || conn.out.Len() > 0 {
		t.Fatalf("replayed %d bytes of %d, and wrote %d", got.Len(), len(sent), conn.out.Len())
	}
	return sni, err
}

func TestReadSNI(t *testing.T) {
	for _, deliver := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
		for _, recordSize := range []int{1, 100, 16384} {
			for name, want := range map[string]string{"DB.example.com": "DB.example.com", "192.0.2.7": ""} {
				sent := append(clientHello(name, recordSize), "early data"...)
				if got, err := readSNI(t, sent, deliver); got != want || err != nil {
					t.Errorf("%s in records of %d: got %q, %v", name, recordSize, got, err)
				}
			}
		}
		for _, sent := range [][]byte{nil, []byte("GET / HTTP/1.1\r\n\r\n"), clientHello("a", 100)[:150]} {
			if got, err := readSNI(t, sent, deliver); err == nil {
				t.Errorf("%.20q: got %q and no error", sent, got)
			}
		}
	}
}

func FuzzReadSNI(f *testing.F) {
	f.Add(clientHello("db.example.com", 16384))
	f.Add(clientHello("db.example.com", 50))
	f.Add([]byte("SSH-2.0-client\r\n"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		sni, err := readSNI(t, sent, iotest.HalfReader)
		if again, errAgain := readSNI(t, sent, iotest.OneByteReader); again != sni || (err == nil) != (errAgain == nil) {
			t.Fatalf("%q, %v in large pieces and %q, %v in small ones", sni, err, again, errAgain)
		}
	})
}

// A sniListener reads the server name before the server sees the connection.
type sniListener struct {
	net.Listener
	names chan string
}

func (l sniListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	sni, conn, err := match.ReadSNI(conn)
	l.names <- sni
	return conn, err
}

func TestHandshakeAfterReadSNI(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	names := make(chan string, 1)
	server.Listener = sniListener{server.Listener, names}
	server.StartTLS()
	defer server.Close()
	server.Client().Transport.(*http.Transport).TLSClientConfig.ServerName = "example.com"
	response, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got := <-names; got != "example.com" {
		t.Errorf("got %q", got)
	}
}

func TestReplayKeepsCloseWrite(t *testing.T) {
	type halfCloser interface{ CloseWrite() error }
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if _, err := client.Write(clientHello("a", 100)); err != nil {
		t.Fatal(err)
	}
	conn, err := sniListener{listener, make(chan string, 1)}.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := conn.(halfCloser).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(client); len(got) > 0 || err != nil {
		t.Errorf("the client read %q, %v, want a clean end", got, err)
	}

	_, conn, _ = match.ReadSNI(&scriptedConn{in: bytes.NewReader(nil)})
	if err := conn.(halfCloser).CloseWrite(); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("on a connection without CloseWrite: %v", err)
	}
}
