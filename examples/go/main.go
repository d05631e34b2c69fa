// Agrees on keys as production would: with a client certificate, and with sealed private keys.
//
// Usage: go run . TARGET [CA_FILE [CERT_FILE KEY_FILE]]
package main

//go:generate buf generate

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"

	api "isokex/examples/go/isokexv1"
)

// This bounds a call together with its retries.
const timeout = 10 * time.Second

func loadCredentials(tlsFiles []string) (credentials.TransportCredentials, error) {
	if len(tlsFiles) == 0 {
		return insecure.NewCredentials(), nil
	}
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	authority, err := os.ReadFile(tlsFiles[0])
	if err != nil {
		return nil, err
	}
	if !config.RootCAs.AppendCertsFromPEM(authority) {
		return nil, errors.New("CA_FILE holds no certificate")
	}
	if len(tlsFiles) == 3 {
		identity, err := tls.LoadX509KeyPair(tlsFiles[1], tlsFiles[2])
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return credentials.NewTLS(config), nil
}

func connect(target string, tlsFiles []string) (*grpc.ClientConn, error) {
	transport, err := loadCredentials(tlsFiles)
	if err != nil {
		return nil, err
	}
	// A replica that comes back is found soon, while others still serve.
	reconnect := grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: 5 * time.Second}
	reconnect.Backoff.MaxDelay = 2 * time.Second
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithConnectParams(reconnect),
	}
	// Other languages have "ipv4:A,B" built in.
	if list, found := strings.CutPrefix(target, "ipv4:"); found {
		var replicas resolver.State
		for address := range strings.SplitSeq(list, ",") {
			replicas.Addresses = append(replicas.Addresses,
				resolver.Address{Addr: address, ServerName: address})
		}
		fixed := manual.NewBuilderWithScheme("ipv4")
		fixed.InitialState(replicas)
		options = append(options, grpc.WithResolvers(fixed))
	}
	return grpc.NewClient(target, options...)
}

// A patientConnection retries each call until its timeout, where gRPC's own retries would stop after
// five attempts. Each goroutine needs one of its own.
type patientConnection struct {
	*grpc.ClientConn
	target   string
	tlsFiles []string
}

// The server keeps no state, so every call is safe to retry, on any replica.
func (c *patientConnection) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		// A connection that has failed waits ever longer before it resolves its name again.
		if c.GetState() == connectivity.TransientFailure {
			fresh, err := connect(c.target, c.tlsFiles)
			if err != nil {
				return err
			}
			c.Close()
			c.ClientConn = fresh
		}
		var trailer metadata.MD
		err := c.ClientConn.Invoke(ctx, method, request, reply, append(options, grpc.Trailer(&trailer))...)
		if code := status.Code(err); code != codes.Unavailable && code != codes.ResourceExhausted {
			return err
		}
		// Waiting does not mend a certificate.
		if strings.Contains(err.Error(), "certificate") {
			return err
		}
		pause := 250 * time.Millisecond
		// An overloaded server says how long to pause.
		for _, milliseconds := range trailer.Get("grpc-retry-pushback-ms") {
			if asked, err := time.ParseDuration(milliseconds + "ms"); err == nil {
				pause = asked
			}
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func report(name string, ours, theirs []byte) error {
	if !bytes.Equal(ours, theirs) {
		return errors.New("the secrets differ")
	}
	fmt.Printf("%s: both sides hold the same %d-byte secret\n", name, len(ours))
	return nil
}

func withACiphertext(ctx context.Context, service api.KeyExchangeServiceClient) error {
	const suite = api.Suite_SUITE_X_WING
	// The receiver publishes a public key. The private key comes back sealed.
	pair, err := service.GenerateKeyPair(ctx, &api.GenerateKeyPairRequest{Suite: suite, Seal: true})
	if err != nil {
		return err
	}
	// The sender keeps the secret, and sends the ciphertext.
	sent, err := service.Encapsulate(ctx, &api.EncapsulateRequest{Suite: suite, PublicKey: pair.PublicKey})
	if err != nil {
		return err
	}
	received, err := service.Decapsulate(ctx, &api.DecapsulateRequest{
		Suite: suite, PrivateKey: pair.PrivateKey, Ciphertext: sent.Ciphertext})
	if err != nil {
		return err
	}
	return report("X-Wing", sent.SharedSecret, received.SharedSecret)
}

// This is for parties who cannot send a ciphertext. Each has published a key.
func withoutTalking(ctx context.Context, service api.KeyExchangeServiceClient) (err error) {
	const suite = api.Suite_SUITE_CTIDH_1024_X25519
	var pairs [2]*api.GenerateKeyPairResponse
	for i := range pairs {
		if pairs[i], err = service.GenerateKeyPair(ctx, &api.GenerateKeyPairRequest{Suite: suite, Seal: true}); err != nil {
			return err
		}
	}
	var agreed [2]*api.ComputeSharedSecretResponse
	for i := range pairs {
		agreed[i], err = service.ComputeSharedSecret(ctx, &api.ComputeSharedSecretRequest{
			Suite: suite, PrivateKey: pairs[i].PrivateKey, PeerPublicKey: pairs[1-i].PublicKey,
			Derive: &api.KeyDerivation{Length: 32}})
		if err != nil {
			return err
		}
	}
	return report("CTIDH", agreed[0].SharedSecret, agreed[1].SharedSecret)
}

func run(target string, tlsFiles []string) error {
	first, err := connect(target, tlsFiles)
	if err != nil {
		return err
	}
	connection := &patientConnection{first, target, tlsFiles}
	defer func() { connection.Close() }()
	ctx := context.Background()
	service := api.NewKeyExchangeServiceClient(connection)
	if err := withACiphertext(ctx, service); err != nil {
		return err
	}
	return withoutTalking(ctx, service)
}

func main() {
	if len(os.Args) != 2 && len(os.Args) != 3 && len(os.Args) != 5 {
		log.Fatal("usage: go run . TARGET [CA_FILE [CERT_FILE KEY_FILE]]")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}
