<?xml version="1.0"?>
<!DOCTYPE classads SYSTEM "classads.dtd">
<classads>
<c>
  <a n="MyType"><s>Machine</s></a><a n="Name"><s>slot1@e1.a.example</s></a>
  <a n="Machine"><s>e1.a.example</s></a><a n="Memory"><i>8192</i></a>
  <a n="Site"><s>north &amp; co</s></a><a n="Cpus"><i>4</i></a><a n="Load"><r>2.5E-01</r></a>
  <a n="Up"><b v="t"/></a><a n="Start"><e>Memory &gt; 1</e></a><a n="None"><un/></a>
  <a n="List"><l><i>1</i><er/><c><a n="a"><i>1</i></a></c></l></a>
</c>
</classads>
