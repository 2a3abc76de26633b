package image

import (
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
)

// official lists the images that Docker Hub serves under a bare name, with those that it has retired.
var official = sync.OnceValue(func() []string {
	return strings.Fields(`adminer aerospike almalinux alpine alt amazoncorretto amazonlinux api-firewall arangodb archlinux
		backdrop bash bonita buildpack-deps busybox caddy cassandra celery centos chronograf cirros clearlinux clefos clickhouse
		clojure composer consul convertigo couchbase couchdb crate crux dart debian django docker drupal eclipse-mosquitto
		eclipse-temurin eggdrop elasticsearch elixir emqx erlang euleros express-gateway fedora flink fluentd friendica fsharp
		gazebo gcc geonetwork ghost glassfish golang gradle groovy haproxy haskell haxe hello-seattle hello-world hipache hitch
		hola-mundo httpd hylang ibm-semeru-runtimes ibmjava influxdb iojs irssi java jenkins jetty jobber joomla jruby julia
		kaazing-gateway kapacitor kibana known kong krakend lightstreamer liquibase logstash mageia mariadb matomo maven
		mediawiki memcached mongo mongo-express monica mono mysql nats nats-streaming neo4j neurodebian nextcloud nginx node
		notary nuxeo odoo open-liberty openjdk opensuse oraclelinux orientdb owncloud percona perl photon php php-zendserver
		phpmyadmin piwik plone postfixadmin postgres pypy python r-base rabbitmq rails rakudo-star rapidoid redis redmine
		registry rethinkdb rocket.chat rockylinux ros ruby rust sapmachine satosa sentry silverpeas sl solr sonarqube
		sourcemage spark spiped storm swift swipl teamspeak telegraf thrift tomcat tomee traefik ubuntu ubuntu-debootstrap
		ubuntu-upstart unit varnish vault websphere-liberty wordpress xwiki yourls znc zookeeper`)
})

// Official reports whether Docker Hub serves an image under this bare name.
func Official(name string) bool { return slices.Contains(official(), name) }

// MayBeLocal says why an image that [LooksLocal] cannot be judged.
const MayBeLocal = "it may be built or loaded on the same machine"

// LooksLocal reports whether an image has the tag "local", or a bare name that is not official and no version.
// No registry is likely to have it, so it is made on the machine that uses it.
func LooksLocal(ref *model.Reference) bool {
	versioned := ref.Tag != "" && ref.Tag[0] >= '0' && ref.Tag[0] <= '9'
	return ref.Digest == "" && (ref.Tag == "local" || !strings.Contains(ref.Name, "/") && !versioned && !Official(ref.Name))
}
