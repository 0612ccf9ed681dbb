# Makes a new CA, and new certificates. Run it with: bash certs.sh
set -e
mkdir -p certs/broker
cd certs

openssl ecparam -name prime256v1 -genkey -noout -out ca.key
openssl req -x509 -key ca.key -days 3650 -subj "/CN=Shop CA" -out ca.pem \
  -addext "keyUsage = critical, keyCertSign, cRLSign"

# issue FILE NAME DAYS EXTENSION makes FILE.key, and FILE.pem with the CA's signature.
issue() {
  openssl ecparam -name prime256v1 -genkey -noout -out "$1.key"
  openssl req -new -key "$1.key" -subj "/CN=$2" -out request.csr
  echo "$4" > request.ext
  openssl x509 -req -in request.csr -extfile request.ext -CA ca.pem -CAkey ca.key -CAcreateserial -days "$3" -out "$1.pem"
  rm request.csr request.ext
}

issue broker/server rabbit 90 "subjectAltName = DNS:rabbit"
cp ca.pem broker/ca.pem
chmod 644 broker/server.key # RabbitMQ runs as another user in its container

for app in billing shipping; do
  issue $app $app 90 "extendedKeyUsage = clientAuth"
done
