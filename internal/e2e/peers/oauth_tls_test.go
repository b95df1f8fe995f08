package peers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"net"
	"path/filepath"
	"testing"
	"time"
)

// privateCA is an authority that no system trusts, and a certificate from it for 127.0.0.1.
type privateCA struct {
	root, cert, key string // PEM files
	pin             string // the hash of the certificate's key, by which Chromium can be made to trust it
}

func newPrivateCA(t *testing.T) privateCA {
	t.Helper()
	rootKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "A test's authority"}, NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, rootKey.Public(), rootKey)
	must(t, err)

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "A test's server"}, NotAfter: root.NotAfter,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	leafDER, err := x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), rootKey)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	must(t, err)
	hash := sha256.Sum256(public)

	dir := t.TempDir()
	save := func(name, kind string, data []byte) string {
		file := filepath.Join(dir, name)
		write(t, file, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})))
		return file
	}
	return privateCA{
		root: save("ca.pem", "CERTIFICATE", rootDER),
		cert: save("cert.pem", "CERTIFICATE", leafDER),
		key:  save("key.pem", "PRIVATE KEY", private),
		pin:  base64.StdEncoding.EncodeToString(hash[:]),
	}
}

// chromiumFlag makes Chromium trust the certificate, and no other that it would not anyway.
func (ca privateCA) chromiumFlag() string { return "--ignore-certificate-errors-spki-list=" + ca.pin }
