package interop

// Starts the server and calls it. Messages are built from the contract's
// descriptors at run time, so that no generated code is needed.

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

const serviceName = "isokex.v1.KeyExchangeService"

var (
	serverPath   = flag.String("server", "", "the isokexd to test")
	contractPath = flag.String("contract", "", "the contract as a FileDescriptorSet")

	service    protoreflect.ServiceDescriptor
	connection *grpc.ClientConn
)

type privateKey struct {
	Raw []byte `json:"raw"`
}

// message has the fields of every request and response that the tests use.
type message struct {
	Suite         string      `json:"suite,omitempty"`
	Role          string      `json:"role,omitempty"`
	PrivateKey    *privateKey `json:"privateKey,omitempty"`
	PublicKey     []byte      `json:"publicKey,omitempty"`
	PeerPublicKey []byte      `json:"peerPublicKey,omitempty"`
	Ciphertext    []byte      `json:"ciphertext,omitempty"`
	SharedSecret  []byte      `json:"sharedSecret,omitempty"`
	Plaintext     []byte      `json:"plaintext,omitempty"`
	Info          []byte      `json:"info,omitempty"`
	Aad           []byte      `json:"aad,omitempty"`
	Aead          string      `json:"aead,omitempty"`
	Kdf           string      `json:"kdf,omitempty"`

	ImplicitRejection bool `json:"implicitRejection,omitempty"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func call(t *testing.T, name protoreflect.Name, request message) (response message) {
	t.Helper()
	method := service.Methods().ByName(name)
	in, out := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	text, err := json.Marshal(request)
	must(t, err)
	must(t, protojson.Unmarshal(text, in))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, connection.Invoke(ctx, "/"+serviceName+"/"+string(name), in, out))
	text, err = protojson.Marshal(out)
	must(t, err)
	must(t, json.Unmarshal(text, &response))
	return response
}

func loadContract() error {
	encoded, err := os.ReadFile(*contractPath)
	if err != nil {
		return err
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(encoded, &set); err != nil {
		return err
	}
	files, err := protodesc.NewFiles(&set)
	if err != nil {
		return err
	}
	found, err := files.FindDescriptorByName(serviceName)
	service, _ = found.(protoreflect.ServiceDescriptor)
	return err
}

func awaitAddress(serverLog io.Reader) (string, error) {
	for lines := bufio.NewScanner(serverLog); lines.Scan(); {
		var entry struct{ Listen string }
		if err := json.Unmarshal(lines.Bytes(), &entry); err != nil {
			return "", errors.New(lines.Text())
		}
		if entry.Listen != "" {
			return entry.Listen, nil
		}
	}
	return "", errors.New("the server ended before it was ready")
}

func runWithServer(m *testing.M) error {
	if err := loadContract(); err != nil {
		return err
	}
	server := exec.Command(*serverPath, "--listen=127.0.0.1:0", "--metrics_listen=", "--log_format=json")
	server.Env = []string{}
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	serverLog, err := server.StderrPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer server.Wait()
	defer server.Process.Signal(syscall.SIGTERM)

	address, err := awaitAddress(serverLog)
	if err != nil {
		return err
	}
	connection, err = grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer connection.Close()
	m.Run()
	return nil
}

func TestMain(m *testing.M) {
	flag.Parse()
	if err := runWithServer(m); err != nil {
		log.Fatalf("%v (run this through tests/interop/run.sh)", err)
	}
}
