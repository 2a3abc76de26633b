package ion

import (
	"strings"
	"testing"
)

func TestRanges(t *testing.T) {
	for want, versions := range map[bool]string{
		true: "; ;^1;~1.2;~> 1.2;=1.0;!=1.0;>=1;1.0 <2;1.0<2;≥1;*;1.*;1.x;1.2.X;v1.x.x;x;1.+;1.0, 2.0;1 || 2;1|2;1.0 ^2;1.0 - 2.0;" +
			"1 or 2;v1 to v2;1.0..2.0;[1.0];(1.0 2.0];latest",
		false: "1.4.0;v2;2024a;9.4p1;1.0~rc1;1.0^git3;1!2.0;1:2.3-4;1.0-2.0;1.0.0-rc.x;2.1+build.x;3 beta;2024 - spring;1.0 (final);x264-1;1.0.x86;Ünï",
	} {
		for version := range strings.SplitSeq(versions, ";") {
			if isRange(version) != want {
				t.Errorf("isRange(%q) is not %v", version, want)
			}
		}
	}
}

func TestExactConstraints(t *testing.T) {
	for want, pairs := range map[bool]string{
		true:  "=1.4.0:2.0.0;= 1.4.0:1.4.1;==1.4.0:1.4.0-rc.1;=1.4:1.40.0;=1.4.0:1.4.0.1;=2024a:2024b",
		false: "=1.4.0:1.4.0; = 1.4.0 :1.4.0+b7;=1.4:1.4.9;=1:1.2.3;1.4.0:1.5.0;^1:9;=1.*:1.2;=1.0 || =2.0:2.0;=1.0:^1",
	} {
		for pair := range strings.SplitSeq(pairs, ";") {
			if constraint, locked, _ := strings.Cut(pair, ":"); excludes(constraint, locked) != want {
				t.Errorf("excludes(%q, %q) is not %v", constraint, locked, want)
			}
		}
	}
}
