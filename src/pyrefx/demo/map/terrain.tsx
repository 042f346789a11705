<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="terrain" tilewidth="16" tileheight="16" tilecount="1960" columns="40">
 <image source="terrain.png" width="640" height="784" />
 <tile id="19">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="19" duration="320" />
   <frame tileid="20" duration="320" />
   <frame tileid="21" duration="320" />
   <frame tileid="22" duration="320" />
  </animation>
 </tile>
 <tile id="24">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="26">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="26" duration="320" />
   <frame tileid="27" duration="320" />
   <frame tileid="28" duration="320" />
   <frame tileid="29" duration="320" />
  </animation>
 </tile>
 <tile id="31">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="31" duration="320" />
   <frame tileid="32" duration="320" />
   <frame tileid="33" duration="320" />
   <frame tileid="34" duration="320" />
  </animation>
 </tile>
 <tile id="60">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="60" duration="320" />
   <frame tileid="61" duration="320" />
   <frame tileid="62" duration="320" />
   <frame tileid="63" duration="320" />
  </animation>
 </tile>
 <tile id="64">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="65">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="65" duration="320" />
   <frame tileid="66" duration="320" />
   <frame tileid="67" duration="320" />
   <frame tileid="68" duration="320" />
  </animation>
 </tile>
 <tile id="76">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="76" duration="320" />
   <frame tileid="77" duration="320" />
   <frame tileid="78" duration="320" />
   <frame tileid="79" duration="320" />
  </animation>
 </tile>
 <tile id="81">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="81" duration="320" />
   <frame tileid="82" duration="320" />
   <frame tileid="83" duration="320" />
   <frame tileid="84" duration="320" />
  </animation>
 </tile>
 <tile id="86">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="86" duration="320" />
   <frame tileid="87" duration="320" />
   <frame tileid="88" duration="320" />
   <frame tileid="89" duration="320" />
  </animation>
 </tile>
 <tile id="122">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="122" duration="320" />
   <frame tileid="123" duration="320" />
   <frame tileid="124" duration="320" />
   <frame tileid="125" duration="320" />
  </animation>
 </tile>
 <tile id="151">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="151" duration="320" />
   <frame tileid="152" duration="320" />
   <frame tileid="153" duration="320" />
   <frame tileid="154" duration="320" />
  </animation>
 </tile>
 <tile id="156">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="156" duration="320" />
   <frame tileid="157" duration="320" />
   <frame tileid="158" duration="320" />
   <frame tileid="159" duration="320" />
  </animation>
 </tile>
 <tile id="172">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="172" duration="320" />
   <frame tileid="173" duration="320" />
   <frame tileid="174" duration="320" />
   <frame tileid="175" duration="320" />
  </animation>
 </tile>
 <tile id="177">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="177" duration="320" />
   <frame tileid="178" duration="320" />
   <frame tileid="179" duration="320" />
   <frame tileid="180" duration="320" />
  </animation>
 </tile>
 <tile id="190">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="190" duration="320" />
   <frame tileid="191" duration="320" />
   <frame tileid="192" duration="320" />
   <frame tileid="193" duration="320" />
  </animation>
 </tile>
 <tile id="195">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="195" duration="320" />
   <frame tileid="196" duration="320" />
   <frame tileid="197" duration="320" />
   <frame tileid="198" duration="320" />
  </animation>
 </tile>
 <tile id="199">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="199" duration="320" />
   <frame tileid="200" duration="320" />
   <frame tileid="201" duration="320" />
   <frame tileid="202" duration="320" />
  </animation>
 </tile>
 <tile id="203">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="203" duration="320" />
   <frame tileid="204" duration="320" />
   <frame tileid="205" duration="320" />
   <frame tileid="206" duration="320" />
  </animation>
 </tile>
 <tile id="214">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="214" duration="320" />
   <frame tileid="215" duration="320" />
   <frame tileid="216" duration="320" />
   <frame tileid="217" duration="320" />
  </animation>
 </tile>
 <tile id="219">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="219" duration="320" />
   <frame tileid="220" duration="320" />
   <frame tileid="221" duration="320" />
   <frame tileid="222" duration="320" />
  </animation>
 </tile>
 <tile id="224">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="224" duration="320" />
   <frame tileid="225" duration="320" />
   <frame tileid="226" duration="320" />
   <frame tileid="227" duration="320" />
  </animation>
 </tile>
 <tile id="229">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="229" duration="320" />
   <frame tileid="230" duration="320" />
   <frame tileid="231" duration="320" />
   <frame tileid="232" duration="320" />
  </animation>
 </tile>
 <tile id="244">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="244" duration="320" />
   <frame tileid="245" duration="320" />
   <frame tileid="246" duration="320" />
   <frame tileid="247" duration="320" />
  </animation>
 </tile>
 <tile id="249">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="249" duration="320" />
   <frame tileid="250" duration="320" />
   <frame tileid="251" duration="320" />
   <frame tileid="252" duration="320" />
  </animation>
 </tile>
 <tile id="254">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="254" duration="320" />
   <frame tileid="255" duration="320" />
   <frame tileid="256" duration="320" />
   <frame tileid="257" duration="320" />
  </animation>
 </tile>
 <tile id="258">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="258" duration="320" />
   <frame tileid="259" duration="320" />
   <frame tileid="260" duration="320" />
   <frame tileid="261" duration="320" />
  </animation>
 </tile>
 <tile id="273">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="273" duration="320" />
   <frame tileid="274" duration="320" />
   <frame tileid="275" duration="320" />
   <frame tileid="276" duration="320" />
  </animation>
 </tile>
 <tile id="278">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="278" duration="320" />
   <frame tileid="279" duration="320" />
   <frame tileid="280" duration="320" />
   <frame tileid="281" duration="320" />
  </animation>
 </tile>
 <tile id="283">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="283" duration="320" />
   <frame tileid="284" duration="320" />
   <frame tileid="285" duration="320" />
   <frame tileid="286" duration="320" />
  </animation>
 </tile>
 <tile id="287">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="287" duration="320" />
   <frame tileid="288" duration="320" />
   <frame tileid="289" duration="320" />
   <frame tileid="290" duration="320" />
  </animation>
 </tile>
 <tile id="305">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="305" duration="320" />
   <frame tileid="306" duration="320" />
   <frame tileid="307" duration="320" />
   <frame tileid="308" duration="320" />
  </animation>
 </tile>
 <tile id="326">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="326" duration="320" />
   <frame tileid="327" duration="320" />
   <frame tileid="328" duration="320" />
   <frame tileid="329" duration="320" />
  </animation>
 </tile>
 <tile id="330">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="330" duration="320" />
   <frame tileid="331" duration="320" />
   <frame tileid="332" duration="320" />
   <frame tileid="333" duration="320" />
  </animation>
 </tile>
 <tile id="335">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="335" duration="320" />
   <frame tileid="336" duration="320" />
   <frame tileid="337" duration="320" />
   <frame tileid="338" duration="320" />
  </animation>
 </tile>
 <tile id="361">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="361" duration="320" />
   <frame tileid="362" duration="320" />
   <frame tileid="363" duration="320" />
   <frame tileid="364" duration="320" />
  </animation>
 </tile>
 <tile id="388">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="388" duration="320" />
   <frame tileid="389" duration="320" />
   <frame tileid="390" duration="320" />
   <frame tileid="391" duration="320" />
  </animation>
 </tile>
 <tile id="393">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="393" duration="320" />
   <frame tileid="394" duration="320" />
   <frame tileid="395" duration="320" />
   <frame tileid="396" duration="320" />
  </animation>
 </tile>
 <tile id="416">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="416" duration="320" />
   <frame tileid="417" duration="320" />
   <frame tileid="418" duration="320" />
   <frame tileid="419" duration="320" />
  </animation>
 </tile>
 <tile id="464">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="464" duration="320" />
   <frame tileid="465" duration="320" />
   <frame tileid="466" duration="320" />
   <frame tileid="467" duration="320" />
  </animation>
 </tile>
 <tile id="468">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="468" duration="320" />
   <frame tileid="469" duration="320" />
   <frame tileid="470" duration="320" />
   <frame tileid="471" duration="320" />
  </animation>
 </tile>
 <tile id="473">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="474">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="475">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="476">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="477">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="481">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="483">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="494">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="494" duration="320" />
   <frame tileid="495" duration="320" />
   <frame tileid="496" duration="320" />
   <frame tileid="497" duration="320" />
  </animation>
 </tile>
 <tile id="523">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="523" duration="320" />
   <frame tileid="524" duration="320" />
   <frame tileid="525" duration="320" />
   <frame tileid="526" duration="320" />
  </animation>
 </tile>
 <tile id="529">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="529" duration="320" />
   <frame tileid="530" duration="320" />
   <frame tileid="531" duration="320" />
   <frame tileid="532" duration="320" />
  </animation>
 </tile>
 <tile id="534">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="534" duration="320" />
   <frame tileid="535" duration="320" />
   <frame tileid="536" duration="320" />
   <frame tileid="537" duration="320" />
  </animation>
 </tile>
 <tile id="539">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="539" duration="320" />
   <frame tileid="540" duration="320" />
   <frame tileid="541" duration="320" />
   <frame tileid="542" duration="320" />
  </animation>
 </tile>
 <tile id="543">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="543" duration="320" />
   <frame tileid="544" duration="320" />
   <frame tileid="545" duration="320" />
   <frame tileid="546" duration="320" />
  </animation>
 </tile>
 <tile id="548">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="549">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="550">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="551">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="552">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="553">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="575">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="575" duration="320" />
   <frame tileid="576" duration="320" />
   <frame tileid="577" duration="320" />
   <frame tileid="578" duration="320" />
  </animation>
 </tile>
 <tile id="580">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="580" duration="320" />
   <frame tileid="581" duration="320" />
   <frame tileid="582" duration="320" />
   <frame tileid="583" duration="320" />
  </animation>
 </tile>
 <tile id="585">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="585" duration="320" />
   <frame tileid="586" duration="320" />
   <frame tileid="587" duration="320" />
   <frame tileid="588" duration="320" />
  </animation>
 </tile>
 <tile id="590">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="590" duration="320" />
   <frame tileid="591" duration="320" />
   <frame tileid="592" duration="320" />
   <frame tileid="593" duration="320" />
  </animation>
 </tile>
 <tile id="595">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="595" duration="320" />
   <frame tileid="596" duration="320" />
   <frame tileid="597" duration="320" />
   <frame tileid="598" duration="320" />
  </animation>
 </tile>
 <tile id="600">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="600" duration="320" />
   <frame tileid="601" duration="320" />
   <frame tileid="602" duration="320" />
   <frame tileid="603" duration="320" />
  </animation>
 </tile>
 <tile id="606">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="606" duration="320" />
   <frame tileid="607" duration="320" />
   <frame tileid="608" duration="320" />
   <frame tileid="609" duration="320" />
  </animation>
 </tile>
 <tile id="611">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="611" duration="320" />
   <frame tileid="612" duration="320" />
   <frame tileid="613" duration="320" />
   <frame tileid="614" duration="320" />
  </animation>
 </tile>
 <tile id="617">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="617" duration="320" />
   <frame tileid="618" duration="320" />
   <frame tileid="619" duration="320" />
   <frame tileid="620" duration="320" />
  </animation>
 </tile>
 <tile id="622">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="622" duration="320" />
   <frame tileid="623" duration="320" />
   <frame tileid="624" duration="320" />
   <frame tileid="625" duration="320" />
  </animation>
 </tile>
 <tile id="627">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="627" duration="320" />
   <frame tileid="628" duration="320" />
   <frame tileid="629" duration="320" />
   <frame tileid="630" duration="320" />
  </animation>
 </tile>
 <tile id="631">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="631" duration="320" />
   <frame tileid="632" duration="320" />
   <frame tileid="633" duration="320" />
   <frame tileid="634" duration="320" />
  </animation>
 </tile>
 <tile id="636">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="636" duration="320" />
   <frame tileid="637" duration="320" />
   <frame tileid="638" duration="320" />
   <frame tileid="639" duration="320" />
  </animation>
 </tile>
 <tile id="641">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="643">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="645">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="664">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="664" duration="320" />
   <frame tileid="665" duration="320" />
   <frame tileid="666" duration="320" />
   <frame tileid="667" duration="320" />
  </animation>
 </tile>
 <tile id="669">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="669" duration="320" />
   <frame tileid="670" duration="320" />
   <frame tileid="671" duration="320" />
   <frame tileid="672" duration="320" />
  </animation>
 </tile>
 <tile id="674">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="674" duration="320" />
   <frame tileid="675" duration="320" />
   <frame tileid="676" duration="320" />
   <frame tileid="677" duration="320" />
  </animation>
 </tile>
 <tile id="678">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="678" duration="320" />
   <frame tileid="679" duration="320" />
   <frame tileid="680" duration="320" />
   <frame tileid="681" duration="320" />
  </animation>
 </tile>
 <tile id="682">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="682" duration="320" />
   <frame tileid="683" duration="320" />
   <frame tileid="684" duration="320" />
   <frame tileid="685" duration="320" />
  </animation>
 </tile>
 <tile id="686">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="686" duration="320" />
   <frame tileid="687" duration="320" />
   <frame tileid="688" duration="320" />
   <frame tileid="689" duration="320" />
  </animation>
 </tile>
 <tile id="690">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="690" duration="320" />
   <frame tileid="691" duration="320" />
   <frame tileid="692" duration="320" />
   <frame tileid="693" duration="320" />
  </animation>
 </tile>
 <tile id="694">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="694" duration="320" />
   <frame tileid="695" duration="320" />
   <frame tileid="696" duration="320" />
   <frame tileid="697" duration="320" />
  </animation>
 </tile>
 <tile id="698">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="698" duration="320" />
   <frame tileid="699" duration="320" />
   <frame tileid="700" duration="320" />
   <frame tileid="701" duration="320" />
  </animation>
 </tile>
 <tile id="702">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="702" duration="320" />
   <frame tileid="703" duration="320" />
   <frame tileid="704" duration="320" />
   <frame tileid="705" duration="320" />
  </animation>
 </tile>
 <tile id="706">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="706" duration="320" />
   <frame tileid="707" duration="320" />
   <frame tileid="708" duration="320" />
   <frame tileid="709" duration="320" />
  </animation>
 </tile>
 <tile id="711">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="711" duration="320" />
   <frame tileid="712" duration="320" />
   <frame tileid="713" duration="320" />
   <frame tileid="714" duration="320" />
  </animation>
 </tile>
 <tile id="716">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="716" duration="320" />
   <frame tileid="717" duration="320" />
   <frame tileid="718" duration="320" />
   <frame tileid="719" duration="320" />
  </animation>
 </tile>
 <tile id="720">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="720" duration="320" />
   <frame tileid="721" duration="320" />
   <frame tileid="722" duration="320" />
   <frame tileid="723" duration="320" />
  </animation>
 </tile>
 <tile id="725">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="725" duration="320" />
   <frame tileid="726" duration="320" />
   <frame tileid="727" duration="320" />
   <frame tileid="728" duration="320" />
  </animation>
 </tile>
 <tile id="731">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="732">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="733">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="734">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="735">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="744">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="744" duration="320" />
   <frame tileid="745" duration="320" />
   <frame tileid="746" duration="320" />
   <frame tileid="747" duration="320" />
  </animation>
 </tile>
 <tile id="751">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="751" duration="320" />
   <frame tileid="752" duration="320" />
   <frame tileid="753" duration="320" />
   <frame tileid="754" duration="320" />
  </animation>
 </tile>
 <tile id="756">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="756" duration="320" />
   <frame tileid="757" duration="320" />
   <frame tileid="758" duration="320" />
   <frame tileid="759" duration="320" />
  </animation>
 </tile>
 <tile id="766">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="766" duration="320" />
   <frame tileid="767" duration="320" />
   <frame tileid="768" duration="320" />
   <frame tileid="769" duration="320" />
  </animation>
 </tile>
 <tile id="771">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="771" duration="320" />
   <frame tileid="772" duration="320" />
   <frame tileid="773" duration="320" />
   <frame tileid="774" duration="320" />
  </animation>
 </tile>
 <tile id="779">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="779" duration="320" />
   <frame tileid="780" duration="320" />
   <frame tileid="781" duration="320" />
   <frame tileid="782" duration="320" />
  </animation>
 </tile>
 <tile id="784">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="784" duration="320" />
   <frame tileid="785" duration="320" />
   <frame tileid="786" duration="320" />
   <frame tileid="787" duration="320" />
  </animation>
 </tile>
 <tile id="793">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="793" duration="320" />
   <frame tileid="794" duration="320" />
   <frame tileid="795" duration="320" />
   <frame tileid="796" duration="320" />
  </animation>
 </tile>
 <tile id="797">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="797" duration="320" />
   <frame tileid="798" duration="320" />
   <frame tileid="799" duration="320" />
   <frame tileid="800" duration="320" />
  </animation>
 </tile>
 <tile id="801">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="801" duration="320" />
   <frame tileid="802" duration="320" />
   <frame tileid="803" duration="320" />
   <frame tileid="804" duration="320" />
  </animation>
 </tile>
 <tile id="805">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="805" duration="320" />
   <frame tileid="806" duration="320" />
   <frame tileid="807" duration="320" />
   <frame tileid="808" duration="320" />
  </animation>
 </tile>
 <tile id="809">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="809" duration="320" />
   <frame tileid="810" duration="320" />
   <frame tileid="811" duration="320" />
   <frame tileid="812" duration="320" />
  </animation>
 </tile>
 <tile id="813">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="813" duration="320" />
   <frame tileid="814" duration="320" />
   <frame tileid="815" duration="320" />
   <frame tileid="816" duration="320" />
  </animation>
 </tile>
 <tile id="817">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="817" duration="320" />
   <frame tileid="818" duration="320" />
   <frame tileid="819" duration="320" />
   <frame tileid="820" duration="320" />
  </animation>
 </tile>
 <tile id="821">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="821" duration="320" />
   <frame tileid="822" duration="320" />
   <frame tileid="823" duration="320" />
   <frame tileid="824" duration="320" />
  </animation>
 </tile>
 <tile id="825">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="825" duration="320" />
   <frame tileid="826" duration="320" />
   <frame tileid="827" duration="320" />
   <frame tileid="828" duration="320" />
  </animation>
 </tile>
 <tile id="829">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="829" duration="320" />
   <frame tileid="830" duration="320" />
   <frame tileid="831" duration="320" />
   <frame tileid="832" duration="320" />
  </animation>
 </tile>
 <tile id="833">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="833" duration="320" />
   <frame tileid="834" duration="320" />
   <frame tileid="835" duration="320" />
   <frame tileid="836" duration="320" />
  </animation>
 </tile>
 <tile id="837">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="837" duration="320" />
   <frame tileid="838" duration="320" />
   <frame tileid="839" duration="320" />
   <frame tileid="840" duration="320" />
  </animation>
 </tile>
 <tile id="841">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="841" duration="320" />
   <frame tileid="842" duration="320" />
   <frame tileid="843" duration="320" />
   <frame tileid="844" duration="320" />
  </animation>
 </tile>
 <tile id="846">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="846" duration="320" />
   <frame tileid="847" duration="320" />
   <frame tileid="848" duration="320" />
   <frame tileid="849" duration="320" />
  </animation>
 </tile>
 <tile id="853">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="854">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="855">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="856">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="857">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="858">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="865">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="865" duration="320" />
   <frame tileid="866" duration="320" />
   <frame tileid="867" duration="320" />
   <frame tileid="868" duration="320" />
  </animation>
 </tile>
 <tile id="870">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="870" duration="320" />
   <frame tileid="871" duration="320" />
   <frame tileid="872" duration="320" />
   <frame tileid="873" duration="320" />
  </animation>
 </tile>
 <tile id="876">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="876" duration="320" />
   <frame tileid="877" duration="320" />
   <frame tileid="878" duration="320" />
   <frame tileid="879" duration="320" />
  </animation>
 </tile>
 <tile id="880">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="880" duration="320" />
   <frame tileid="881" duration="320" />
   <frame tileid="882" duration="320" />
   <frame tileid="883" duration="320" />
  </animation>
 </tile>
 <tile id="884">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="885">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="885" duration="320" />
   <frame tileid="886" duration="320" />
   <frame tileid="887" duration="320" />
   <frame tileid="888" duration="320" />
  </animation>
 </tile>
 <tile id="889">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="889" duration="320" />
   <frame tileid="890" duration="320" />
   <frame tileid="891" duration="320" />
   <frame tileid="892" duration="320" />
  </animation>
 </tile>
 <tile id="893">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="893" duration="320" />
   <frame tileid="894" duration="320" />
   <frame tileid="895" duration="320" />
   <frame tileid="896" duration="320" />
  </animation>
 </tile>
 <tile id="897">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="897" duration="320" />
   <frame tileid="898" duration="320" />
   <frame tileid="899" duration="320" />
   <frame tileid="900" duration="320" />
  </animation>
 </tile>
 <tile id="901">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="901" duration="320" />
   <frame tileid="902" duration="320" />
   <frame tileid="903" duration="320" />
   <frame tileid="904" duration="320" />
  </animation>
 </tile>
 <tile id="905">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="905" duration="320" />
   <frame tileid="906" duration="320" />
   <frame tileid="907" duration="320" />
   <frame tileid="908" duration="320" />
  </animation>
 </tile>
 <tile id="909">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="909" duration="320" />
   <frame tileid="910" duration="320" />
   <frame tileid="911" duration="320" />
   <frame tileid="912" duration="320" />
  </animation>
 </tile>
 <tile id="913">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="913" duration="320" />
   <frame tileid="914" duration="320" />
   <frame tileid="915" duration="320" />
   <frame tileid="916" duration="320" />
  </animation>
 </tile>
 <tile id="924">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="925">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="927">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="927" duration="320" />
   <frame tileid="928" duration="320" />
   <frame tileid="929" duration="320" />
   <frame tileid="930" duration="320" />
  </animation>
 </tile>
 <tile id="931">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="931" duration="320" />
   <frame tileid="932" duration="320" />
   <frame tileid="933" duration="320" />
   <frame tileid="934" duration="320" />
  </animation>
 </tile>
 <tile id="935">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="935" duration="320" />
   <frame tileid="936" duration="320" />
   <frame tileid="937" duration="320" />
   <frame tileid="938" duration="320" />
  </animation>
 </tile>
 <tile id="939">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="939" duration="320" />
   <frame tileid="940" duration="320" />
   <frame tileid="941" duration="320" />
   <frame tileid="942" duration="320" />
  </animation>
 </tile>
 <tile id="943">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="943" duration="320" />
   <frame tileid="944" duration="320" />
   <frame tileid="945" duration="320" />
   <frame tileid="946" duration="320" />
  </animation>
 </tile>
 <tile id="947">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="947" duration="320" />
   <frame tileid="948" duration="320" />
   <frame tileid="949" duration="320" />
   <frame tileid="950" duration="320" />
  </animation>
 </tile>
 <tile id="952">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="952" duration="320" />
   <frame tileid="953" duration="320" />
   <frame tileid="954" duration="320" />
   <frame tileid="955" duration="320" />
  </animation>
 </tile>
 <tile id="956">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="956" duration="320" />
   <frame tileid="957" duration="320" />
   <frame tileid="958" duration="320" />
   <frame tileid="959" duration="320" />
  </animation>
 </tile>
 <tile id="960">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="960" duration="320" />
   <frame tileid="961" duration="320" />
   <frame tileid="962" duration="320" />
   <frame tileid="963" duration="320" />
  </animation>
 </tile>
 <tile id="964">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="964" duration="320" />
   <frame tileid="965" duration="320" />
   <frame tileid="966" duration="320" />
   <frame tileid="967" duration="320" />
  </animation>
 </tile>
 <tile id="968">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="968" duration="320" />
   <frame tileid="969" duration="320" />
   <frame tileid="970" duration="320" />
   <frame tileid="971" duration="320" />
  </animation>
 </tile>
 <tile id="972">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="972" duration="320" />
   <frame tileid="973" duration="320" />
   <frame tileid="974" duration="320" />
   <frame tileid="975" duration="320" />
  </animation>
 </tile>
 <tile id="976">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="976" duration="320" />
   <frame tileid="977" duration="320" />
   <frame tileid="978" duration="320" />
   <frame tileid="979" duration="320" />
  </animation>
 </tile>
 <tile id="980">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="988">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="989">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="990">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="991">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="992">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="992" duration="320" />
   <frame tileid="993" duration="320" />
   <frame tileid="994" duration="320" />
   <frame tileid="995" duration="320" />
  </animation>
 </tile>
 <tile id="997">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="997" duration="320" />
   <frame tileid="998" duration="320" />
   <frame tileid="999" duration="320" />
   <frame tileid="1000" duration="320" />
  </animation>
 </tile>
 <tile id="1001">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1001" duration="320" />
   <frame tileid="1002" duration="320" />
   <frame tileid="1003" duration="320" />
   <frame tileid="1004" duration="320" />
  </animation>
 </tile>
 <tile id="1005">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1005" duration="320" />
   <frame tileid="1006" duration="320" />
   <frame tileid="1007" duration="320" />
   <frame tileid="1008" duration="320" />
  </animation>
 </tile>
 <tile id="1009">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1009" duration="320" />
   <frame tileid="1010" duration="320" />
   <frame tileid="1011" duration="320" />
   <frame tileid="1012" duration="320" />
  </animation>
 </tile>
 <tile id="1013">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1014">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1014" duration="320" />
   <frame tileid="1015" duration="320" />
   <frame tileid="1016" duration="320" />
   <frame tileid="1017" duration="320" />
  </animation>
 </tile>
 <tile id="1018">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1020">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1022">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1025">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1026">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1027">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1027" duration="320" />
   <frame tileid="1028" duration="320" />
   <frame tileid="1029" duration="320" />
   <frame tileid="1030" duration="320" />
  </animation>
 </tile>
 <tile id="1031">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1031" duration="320" />
   <frame tileid="1032" duration="320" />
   <frame tileid="1033" duration="320" />
   <frame tileid="1034" duration="320" />
  </animation>
 </tile>
 <tile id="1035">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1035" duration="320" />
   <frame tileid="1036" duration="320" />
   <frame tileid="1037" duration="320" />
   <frame tileid="1038" duration="320" />
  </animation>
 </tile>
 <tile id="1039">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1039" duration="320" />
   <frame tileid="1040" duration="320" />
   <frame tileid="1041" duration="320" />
   <frame tileid="1042" duration="320" />
  </animation>
 </tile>
 <tile id="1043">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1043" duration="320" />
   <frame tileid="1044" duration="320" />
   <frame tileid="1045" duration="320" />
   <frame tileid="1046" duration="320" />
  </animation>
 </tile>
 <tile id="1047">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1047" duration="320" />
   <frame tileid="1048" duration="320" />
   <frame tileid="1049" duration="320" />
   <frame tileid="1050" duration="320" />
  </animation>
 </tile>
 <tile id="1051">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1051" duration="320" />
   <frame tileid="1052" duration="320" />
   <frame tileid="1053" duration="320" />
   <frame tileid="1054" duration="320" />
  </animation>
 </tile>
 <tile id="1055">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1055" duration="320" />
   <frame tileid="1056" duration="320" />
   <frame tileid="1057" duration="320" />
   <frame tileid="1058" duration="320" />
  </animation>
 </tile>
 <tile id="1059">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1059" duration="320" />
   <frame tileid="1060" duration="320" />
   <frame tileid="1061" duration="320" />
   <frame tileid="1062" duration="320" />
  </animation>
 </tile>
 <tile id="1063">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1063" duration="320" />
   <frame tileid="1064" duration="320" />
   <frame tileid="1065" duration="320" />
   <frame tileid="1066" duration="320" />
  </animation>
 </tile>
 <tile id="1067">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1067" duration="320" />
   <frame tileid="1068" duration="320" />
   <frame tileid="1069" duration="320" />
   <frame tileid="1070" duration="320" />
  </animation>
 </tile>
 <tile id="1074">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1074" duration="320" />
   <frame tileid="1075" duration="320" />
   <frame tileid="1076" duration="320" />
   <frame tileid="1077" duration="320" />
  </animation>
 </tile>
 <tile id="1081">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1082">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1082" duration="320" />
   <frame tileid="1083" duration="320" />
   <frame tileid="1084" duration="320" />
   <frame tileid="1085" duration="320" />
  </animation>
 </tile>
 <tile id="1087">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1087" duration="320" />
   <frame tileid="1088" duration="320" />
   <frame tileid="1089" duration="320" />
   <frame tileid="1090" duration="320" />
  </animation>
 </tile>
 <tile id="1091">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1091" duration="320" />
   <frame tileid="1092" duration="320" />
   <frame tileid="1093" duration="320" />
   <frame tileid="1094" duration="320" />
  </animation>
 </tile>
 <tile id="1095">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1097">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1098">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1098" duration="320" />
   <frame tileid="1099" duration="320" />
   <frame tileid="1100" duration="320" />
   <frame tileid="1101" duration="320" />
  </animation>
 </tile>
 <tile id="1103">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1103" duration="320" />
   <frame tileid="1104" duration="320" />
   <frame tileid="1105" duration="320" />
   <frame tileid="1106" duration="320" />
  </animation>
 </tile>
 <tile id="1107">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1107" duration="320" />
   <frame tileid="1108" duration="320" />
   <frame tileid="1109" duration="320" />
   <frame tileid="1110" duration="320" />
  </animation>
 </tile>
 <tile id="1111">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1111" duration="320" />
   <frame tileid="1112" duration="320" />
   <frame tileid="1113" duration="320" />
   <frame tileid="1114" duration="320" />
  </animation>
 </tile>
 <tile id="1115">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1115" duration="320" />
   <frame tileid="1116" duration="320" />
   <frame tileid="1117" duration="320" />
   <frame tileid="1118" duration="320" />
  </animation>
 </tile>
 <tile id="1119">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1119" duration="320" />
   <frame tileid="1120" duration="320" />
   <frame tileid="1121" duration="320" />
   <frame tileid="1122" duration="320" />
  </animation>
 </tile>
 <tile id="1123">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1123" duration="320" />
   <frame tileid="1124" duration="320" />
   <frame tileid="1125" duration="320" />
   <frame tileid="1126" duration="320" />
  </animation>
 </tile>
 <tile id="1127">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1127" duration="320" />
   <frame tileid="1128" duration="320" />
   <frame tileid="1129" duration="320" />
   <frame tileid="1130" duration="320" />
  </animation>
 </tile>
 <tile id="1131">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1131" duration="320" />
   <frame tileid="1132" duration="320" />
   <frame tileid="1133" duration="320" />
   <frame tileid="1134" duration="320" />
  </animation>
 </tile>
 <tile id="1136">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1136" duration="320" />
   <frame tileid="1137" duration="320" />
   <frame tileid="1138" duration="320" />
   <frame tileid="1139" duration="320" />
  </animation>
 </tile>
 <tile id="1144">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1145">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1146">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1146" duration="320" />
   <frame tileid="1147" duration="320" />
   <frame tileid="1148" duration="320" />
   <frame tileid="1149" duration="320" />
  </animation>
 </tile>
 <tile id="1150">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1150" duration="320" />
   <frame tileid="1151" duration="320" />
   <frame tileid="1152" duration="320" />
   <frame tileid="1153" duration="320" />
  </animation>
 </tile>
 <tile id="1154">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1154" duration="320" />
   <frame tileid="1155" duration="320" />
   <frame tileid="1156" duration="320" />
   <frame tileid="1157" duration="320" />
  </animation>
 </tile>
 <tile id="1159">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1159" duration="320" />
   <frame tileid="1160" duration="320" />
   <frame tileid="1161" duration="320" />
   <frame tileid="1162" duration="320" />
  </animation>
 </tile>
 <tile id="1164">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1165">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1166">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1168">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1168" duration="320" />
   <frame tileid="1169" duration="320" />
   <frame tileid="1170" duration="320" />
   <frame tileid="1171" duration="320" />
  </animation>
 </tile>
 <tile id="1173">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1173" duration="320" />
   <frame tileid="1174" duration="320" />
   <frame tileid="1175" duration="320" />
   <frame tileid="1176" duration="320" />
  </animation>
 </tile>
 <tile id="1178">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1178" duration="320" />
   <frame tileid="1179" duration="320" />
   <frame tileid="1180" duration="320" />
   <frame tileid="1181" duration="320" />
  </animation>
 </tile>
 <tile id="1183">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1183" duration="320" />
   <frame tileid="1184" duration="320" />
   <frame tileid="1185" duration="320" />
   <frame tileid="1186" duration="320" />
  </animation>
 </tile>
 <tile id="1187">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1187" duration="320" />
   <frame tileid="1188" duration="320" />
   <frame tileid="1189" duration="320" />
   <frame tileid="1190" duration="320" />
  </animation>
 </tile>
 <tile id="1192">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1192" duration="320" />
   <frame tileid="1193" duration="320" />
   <frame tileid="1194" duration="320" />
   <frame tileid="1195" duration="320" />
  </animation>
 </tile>
 <tile id="1197">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1197" duration="320" />
   <frame tileid="1198" duration="320" />
   <frame tileid="1199" duration="320" />
   <frame tileid="1200" duration="320" />
  </animation>
 </tile>
 <tile id="1201">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1201" duration="320" />
   <frame tileid="1202" duration="320" />
   <frame tileid="1203" duration="320" />
   <frame tileid="1204" duration="320" />
  </animation>
 </tile>
 <tile id="1205">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1205" duration="320" />
   <frame tileid="1206" duration="320" />
   <frame tileid="1207" duration="320" />
   <frame tileid="1208" duration="320" />
  </animation>
 </tile>
 <tile id="1214">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1215">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1216">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1216" duration="320" />
   <frame tileid="1217" duration="320" />
   <frame tileid="1218" duration="320" />
   <frame tileid="1219" duration="320" />
  </animation>
 </tile>
 <tile id="1220">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1220" duration="320" />
   <frame tileid="1221" duration="320" />
   <frame tileid="1222" duration="320" />
   <frame tileid="1223" duration="320" />
  </animation>
 </tile>
 <tile id="1224">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1224" duration="320" />
   <frame tileid="1225" duration="320" />
   <frame tileid="1226" duration="320" />
   <frame tileid="1227" duration="320" />
  </animation>
 </tile>
 <tile id="1228">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1228" duration="320" />
   <frame tileid="1229" duration="320" />
   <frame tileid="1230" duration="320" />
   <frame tileid="1231" duration="320" />
  </animation>
 </tile>
 <tile id="1232">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1232" duration="320" />
   <frame tileid="1233" duration="320" />
   <frame tileid="1234" duration="320" />
   <frame tileid="1235" duration="320" />
  </animation>
 </tile>
 <tile id="1237">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1237" duration="320" />
   <frame tileid="1238" duration="320" />
   <frame tileid="1239" duration="320" />
   <frame tileid="1240" duration="320" />
  </animation>
 </tile>
 <tile id="1242">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1242" duration="320" />
   <frame tileid="1243" duration="320" />
   <frame tileid="1244" duration="320" />
   <frame tileid="1245" duration="320" />
  </animation>
 </tile>
 <tile id="1247">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1248">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1250">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1251">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1253">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1253" duration="320" />
   <frame tileid="1254" duration="320" />
   <frame tileid="1255" duration="320" />
   <frame tileid="1256" duration="320" />
  </animation>
 </tile>
 <tile id="1258">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1258" duration="320" />
   <frame tileid="1259" duration="320" />
   <frame tileid="1260" duration="320" />
   <frame tileid="1261" duration="320" />
  </animation>
 </tile>
 <tile id="1264">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1264" duration="320" />
   <frame tileid="1265" duration="320" />
   <frame tileid="1266" duration="320" />
   <frame tileid="1267" duration="320" />
  </animation>
 </tile>
 <tile id="1269">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1269" duration="320" />
   <frame tileid="1270" duration="320" />
   <frame tileid="1271" duration="320" />
   <frame tileid="1272" duration="320" />
  </animation>
 </tile>
 <tile id="1274">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1274" duration="320" />
   <frame tileid="1275" duration="320" />
   <frame tileid="1276" duration="320" />
   <frame tileid="1277" duration="320" />
  </animation>
 </tile>
 <tile id="1278">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1278" duration="320" />
   <frame tileid="1279" duration="320" />
   <frame tileid="1280" duration="320" />
   <frame tileid="1281" duration="320" />
  </animation>
 </tile>
 <tile id="1282">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1282" duration="320" />
   <frame tileid="1283" duration="320" />
   <frame tileid="1284" duration="320" />
   <frame tileid="1285" duration="320" />
  </animation>
 </tile>
 <tile id="1286">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1286" duration="320" />
   <frame tileid="1287" duration="320" />
   <frame tileid="1288" duration="320" />
   <frame tileid="1289" duration="320" />
  </animation>
 </tile>
 <tile id="1295">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1295" duration="320" />
   <frame tileid="1296" duration="320" />
   <frame tileid="1297" duration="320" />
   <frame tileid="1298" duration="320" />
  </animation>
 </tile>
 <tile id="1300">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1300" duration="320" />
   <frame tileid="1301" duration="320" />
   <frame tileid="1302" duration="320" />
   <frame tileid="1303" duration="320" />
  </animation>
 </tile>
 <tile id="1304">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1304" duration="320" />
   <frame tileid="1305" duration="320" />
   <frame tileid="1306" duration="320" />
   <frame tileid="1307" duration="320" />
  </animation>
 </tile>
 <tile id="1308">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1308" duration="320" />
   <frame tileid="1309" duration="320" />
   <frame tileid="1310" duration="320" />
   <frame tileid="1311" duration="320" />
  </animation>
 </tile>
 <tile id="1313">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1313" duration="320" />
   <frame tileid="1314" duration="320" />
   <frame tileid="1315" duration="320" />
   <frame tileid="1316" duration="320" />
  </animation>
 </tile>
 <tile id="1318">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1318" duration="320" />
   <frame tileid="1319" duration="320" />
   <frame tileid="1320" duration="320" />
   <frame tileid="1321" duration="320" />
  </animation>
 </tile>
 <tile id="1323">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1323" duration="320" />
   <frame tileid="1324" duration="320" />
   <frame tileid="1325" duration="320" />
   <frame tileid="1326" duration="320" />
  </animation>
 </tile>
 <tile id="1327">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1327" duration="320" />
   <frame tileid="1328" duration="320" />
   <frame tileid="1329" duration="320" />
   <frame tileid="1330" duration="320" />
  </animation>
 </tile>
 <tile id="1332">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1332" duration="320" />
   <frame tileid="1333" duration="320" />
   <frame tileid="1334" duration="320" />
   <frame tileid="1335" duration="320" />
  </animation>
 </tile>
 <tile id="1338">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1338" duration="320" />
   <frame tileid="1339" duration="320" />
   <frame tileid="1340" duration="320" />
   <frame tileid="1341" duration="320" />
  </animation>
 </tile>
 <tile id="1353">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1353" duration="320" />
   <frame tileid="1354" duration="320" />
   <frame tileid="1355" duration="320" />
   <frame tileid="1356" duration="320" />
  </animation>
 </tile>
 <tile id="1358">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1358" duration="320" />
   <frame tileid="1359" duration="320" />
   <frame tileid="1360" duration="320" />
   <frame tileid="1361" duration="320" />
  </animation>
 </tile>
 <tile id="1369">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1369" duration="320" />
   <frame tileid="1370" duration="320" />
   <frame tileid="1371" duration="320" />
   <frame tileid="1372" duration="320" />
  </animation>
 </tile>
 <tile id="1403">
  <animation>
   <frame tileid="1403" duration="400" />
   <frame tileid="1404" duration="400" />
   <frame tileid="1405" duration="400" />
   <frame tileid="1406" duration="400" />
  </animation>
 </tile>
 <tile id="1407">
  <animation>
   <frame tileid="1407" duration="400" />
   <frame tileid="1408" duration="400" />
   <frame tileid="1409" duration="400" />
   <frame tileid="1410" duration="400" />
  </animation>
 </tile>
 <tile id="1411">
  <animation>
   <frame tileid="1411" duration="400" />
   <frame tileid="1412" duration="400" />
   <frame tileid="1413" duration="400" />
   <frame tileid="1414" duration="400" />
  </animation>
 </tile>
 <tile id="1415">
  <animation>
   <frame tileid="1415" duration="400" />
   <frame tileid="1416" duration="400" />
   <frame tileid="1417" duration="400" />
   <frame tileid="1418" duration="400" />
  </animation>
 </tile>
 <tile id="1419">
  <animation>
   <frame tileid="1419" duration="400" />
   <frame tileid="1420" duration="400" />
   <frame tileid="1421" duration="400" />
   <frame tileid="1422" duration="400" />
  </animation>
 </tile>
 <tile id="1423">
  <animation>
   <frame tileid="1423" duration="400" />
   <frame tileid="1424" duration="400" />
   <frame tileid="1425" duration="400" />
   <frame tileid="1426" duration="400" />
  </animation>
 </tile>
 <tile id="1430">
  <animation>
   <frame tileid="1430" duration="400" />
   <frame tileid="1431" duration="400" />
   <frame tileid="1432" duration="400" />
   <frame tileid="1433" duration="400" />
  </animation>
 </tile>
 <tile id="1434">
  <animation>
   <frame tileid="1434" duration="400" />
   <frame tileid="1435" duration="400" />
   <frame tileid="1436" duration="400" />
   <frame tileid="1437" duration="400" />
  </animation>
 </tile>
 <tile id="1438">
  <animation>
   <frame tileid="1438" duration="400" />
   <frame tileid="1439" duration="400" />
   <frame tileid="1440" duration="400" />
   <frame tileid="1441" duration="400" />
  </animation>
 </tile>
 <tile id="1445">
  <animation>
   <frame tileid="1445" duration="400" />
   <frame tileid="1446" duration="400" />
   <frame tileid="1447" duration="400" />
   <frame tileid="1448" duration="400" />
  </animation>
 </tile>
 <tile id="1449">
  <animation>
   <frame tileid="1449" duration="400" />
   <frame tileid="1450" duration="400" />
   <frame tileid="1451" duration="400" />
   <frame tileid="1452" duration="400" />
  </animation>
 </tile>
 <tile id="1456">
  <animation>
   <frame tileid="1456" duration="400" />
   <frame tileid="1457" duration="400" />
   <frame tileid="1458" duration="400" />
   <frame tileid="1459" duration="400" />
  </animation>
 </tile>
 <tile id="1460">
  <animation>
   <frame tileid="1460" duration="400" />
   <frame tileid="1461" duration="400" />
   <frame tileid="1462" duration="400" />
   <frame tileid="1463" duration="400" />
  </animation>
 </tile>
 <tile id="1464">
  <animation>
   <frame tileid="1464" duration="400" />
   <frame tileid="1465" duration="400" />
   <frame tileid="1466" duration="400" />
   <frame tileid="1467" duration="400" />
  </animation>
 </tile>
 <tile id="1470">
  <animation>
   <frame tileid="1470" duration="400" />
   <frame tileid="1471" duration="400" />
   <frame tileid="1472" duration="400" />
   <frame tileid="1473" duration="400" />
  </animation>
 </tile>
 <tile id="1474">
  <animation>
   <frame tileid="1474" duration="400" />
   <frame tileid="1475" duration="400" />
   <frame tileid="1476" duration="400" />
   <frame tileid="1477" duration="400" />
  </animation>
 </tile>
 <tile id="1478">
  <animation>
   <frame tileid="1478" duration="400" />
   <frame tileid="1479" duration="400" />
   <frame tileid="1480" duration="400" />
   <frame tileid="1481" duration="400" />
  </animation>
 </tile>
 <tile id="1482">
  <animation>
   <frame tileid="1482" duration="400" />
   <frame tileid="1483" duration="400" />
   <frame tileid="1484" duration="400" />
   <frame tileid="1485" duration="400" />
  </animation>
 </tile>
 <tile id="1486">
  <animation>
   <frame tileid="1486" duration="400" />
   <frame tileid="1487" duration="400" />
   <frame tileid="1488" duration="400" />
   <frame tileid="1489" duration="400" />
  </animation>
 </tile>
 <tile id="1490">
  <animation>
   <frame tileid="1490" duration="400" />
   <frame tileid="1491" duration="400" />
   <frame tileid="1492" duration="400" />
   <frame tileid="1493" duration="400" />
  </animation>
 </tile>
 <tile id="1494">
  <animation>
   <frame tileid="1494" duration="400" />
   <frame tileid="1495" duration="400" />
   <frame tileid="1496" duration="400" />
   <frame tileid="1497" duration="400" />
  </animation>
 </tile>
 <tile id="1498">
  <animation>
   <frame tileid="1498" duration="400" />
   <frame tileid="1499" duration="400" />
   <frame tileid="1500" duration="400" />
   <frame tileid="1501" duration="400" />
  </animation>
 </tile>
 <tile id="1502">
  <animation>
   <frame tileid="1502" duration="400" />
   <frame tileid="1503" duration="400" />
   <frame tileid="1504" duration="400" />
   <frame tileid="1505" duration="400" />
  </animation>
 </tile>
 <tile id="1507">
  <animation>
   <frame tileid="1507" duration="400" />
   <frame tileid="1508" duration="400" />
   <frame tileid="1509" duration="400" />
   <frame tileid="1510" duration="400" />
  </animation>
 </tile>
 <tile id="1511">
  <animation>
   <frame tileid="1511" duration="400" />
   <frame tileid="1512" duration="400" />
   <frame tileid="1513" duration="400" />
   <frame tileid="1514" duration="400" />
  </animation>
 </tile>
 <tile id="1515">
  <animation>
   <frame tileid="1515" duration="400" />
   <frame tileid="1516" duration="400" />
   <frame tileid="1517" duration="400" />
   <frame tileid="1518" duration="400" />
  </animation>
 </tile>
 <tile id="1519">
  <animation>
   <frame tileid="1519" duration="400" />
   <frame tileid="1520" duration="400" />
   <frame tileid="1521" duration="400" />
   <frame tileid="1522" duration="400" />
  </animation>
 </tile>
 <tile id="1523">
  <animation>
   <frame tileid="1523" duration="400" />
   <frame tileid="1524" duration="400" />
   <frame tileid="1525" duration="400" />
   <frame tileid="1526" duration="400" />
  </animation>
 </tile>
 <tile id="1527">
  <animation>
   <frame tileid="1527" duration="400" />
   <frame tileid="1528" duration="400" />
   <frame tileid="1529" duration="400" />
   <frame tileid="1530" duration="400" />
  </animation>
 </tile>
 <tile id="1531">
  <animation>
   <frame tileid="1531" duration="400" />
   <frame tileid="1532" duration="400" />
   <frame tileid="1533" duration="400" />
   <frame tileid="1534" duration="400" />
  </animation>
 </tile>
 <tile id="1535">
  <animation>
   <frame tileid="1535" duration="400" />
   <frame tileid="1536" duration="400" />
   <frame tileid="1537" duration="400" />
   <frame tileid="1538" duration="400" />
  </animation>
 </tile>
 <tile id="1539">
  <animation>
   <frame tileid="1539" duration="400" />
   <frame tileid="1540" duration="400" />
   <frame tileid="1541" duration="400" />
   <frame tileid="1542" duration="400" />
  </animation>
 </tile>
 <tile id="1559">
  <animation>
   <frame tileid="1559" duration="110" />
   <frame tileid="1560" duration="110" />
   <frame tileid="1561" duration="110" />
   <frame tileid="1562" duration="110" />
  </animation>
 </tile>
 <tile id="1563">
  <animation>
   <frame tileid="1563" duration="110" />
   <frame tileid="1564" duration="110" />
   <frame tileid="1565" duration="110" />
   <frame tileid="1566" duration="110" />
  </animation>
 </tile>
 <tile id="1567">
  <animation>
   <frame tileid="1567" duration="110" />
   <frame tileid="1568" duration="110" />
   <frame tileid="1569" duration="110" />
   <frame tileid="1570" duration="110" />
  </animation>
 </tile>
 <tile id="1571">
  <animation>
   <frame tileid="1571" duration="110" />
   <frame tileid="1572" duration="110" />
   <frame tileid="1573" duration="110" />
   <frame tileid="1574" duration="110" />
  </animation>
 </tile>
 <tile id="1607">
  <animation>
   <frame tileid="1607" duration="110" />
   <frame tileid="1608" duration="110" />
   <frame tileid="1609" duration="110" />
   <frame tileid="1610" duration="110" />
  </animation>
 </tile>
 <tile id="1611">
  <animation>
   <frame tileid="1611" duration="110" />
   <frame tileid="1612" duration="110" />
   <frame tileid="1613" duration="110" />
   <frame tileid="1614" duration="110" />
  </animation>
 </tile>
 <tile id="1615">
  <animation>
   <frame tileid="1615" duration="110" />
   <frame tileid="1616" duration="110" />
   <frame tileid="1617" duration="110" />
   <frame tileid="1618" duration="110" />
  </animation>
 </tile>
 <tile id="1619">
  <animation>
   <frame tileid="1619" duration="110" />
   <frame tileid="1620" duration="110" />
   <frame tileid="1621" duration="110" />
   <frame tileid="1622" duration="110" />
  </animation>
 </tile>
 <tile id="1649">
  <animation>
   <frame tileid="1649" duration="110" />
   <frame tileid="1650" duration="110" />
   <frame tileid="1651" duration="110" />
   <frame tileid="1652" duration="110" />
  </animation>
 </tile>
 <tile id="1653">
  <animation>
   <frame tileid="1653" duration="110" />
   <frame tileid="1654" duration="110" />
   <frame tileid="1655" duration="110" />
   <frame tileid="1656" duration="110" />
  </animation>
 </tile>
 <tile id="1657">
  <animation>
   <frame tileid="1657" duration="110" />
   <frame tileid="1658" duration="110" />
   <frame tileid="1659" duration="110" />
   <frame tileid="1660" duration="110" />
  </animation>
 </tile>
 <tile id="1661">
  <animation>
   <frame tileid="1661" duration="110" />
   <frame tileid="1662" duration="110" />
   <frame tileid="1663" duration="110" />
   <frame tileid="1664" duration="110" />
  </animation>
 </tile>
 <tile id="1675">
  <animation>
   <frame tileid="1675" duration="110" />
   <frame tileid="1676" duration="110" />
   <frame tileid="1677" duration="110" />
   <frame tileid="1678" duration="110" />
  </animation>
 </tile>
 <tile id="1679">
  <animation>
   <frame tileid="1679" duration="110" />
   <frame tileid="1680" duration="110" />
   <frame tileid="1681" duration="110" />
   <frame tileid="1682" duration="110" />
  </animation>
 </tile>
 <tile id="1683">
  <animation>
   <frame tileid="1683" duration="110" />
   <frame tileid="1684" duration="110" />
   <frame tileid="1685" duration="110" />
   <frame tileid="1686" duration="110" />
  </animation>
 </tile>
 <tile id="1687">
  <animation>
   <frame tileid="1687" duration="110" />
   <frame tileid="1688" duration="110" />
   <frame tileid="1689" duration="110" />
   <frame tileid="1690" duration="110" />
  </animation>
 </tile>
 <tile id="1717">
  <animation>
   <frame tileid="1717" duration="110" />
   <frame tileid="1718" duration="110" />
   <frame tileid="1719" duration="110" />
   <frame tileid="1720" duration="110" />
  </animation>
 </tile>
 <tile id="1721">
  <animation>
   <frame tileid="1721" duration="110" />
   <frame tileid="1722" duration="110" />
   <frame tileid="1723" duration="110" />
   <frame tileid="1724" duration="110" />
  </animation>
 </tile>
 <tile id="1725">
  <animation>
   <frame tileid="1725" duration="110" />
   <frame tileid="1726" duration="110" />
   <frame tileid="1727" duration="110" />
   <frame tileid="1728" duration="110" />
  </animation>
 </tile>
 <tile id="1729">
  <animation>
   <frame tileid="1729" duration="110" />
   <frame tileid="1730" duration="110" />
   <frame tileid="1731" duration="110" />
   <frame tileid="1732" duration="110" />
  </animation>
 </tile>
 <tile id="1734">
  <animation>
   <frame tileid="1734" duration="110" />
   <frame tileid="1735" duration="110" />
   <frame tileid="1736" duration="110" />
   <frame tileid="1737" duration="110" />
  </animation>
 </tile>
 <tile id="1738">
  <animation>
   <frame tileid="1738" duration="110" />
   <frame tileid="1739" duration="110" />
   <frame tileid="1740" duration="110" />
   <frame tileid="1741" duration="110" />
  </animation>
 </tile>
 <tile id="1742">
  <animation>
   <frame tileid="1742" duration="110" />
   <frame tileid="1743" duration="110" />
   <frame tileid="1744" duration="110" />
   <frame tileid="1745" duration="110" />
  </animation>
 </tile>
 <tile id="1746">
  <animation>
   <frame tileid="1746" duration="110" />
   <frame tileid="1747" duration="110" />
   <frame tileid="1748" duration="110" />
   <frame tileid="1749" duration="110" />
  </animation>
 </tile>
 <tile id="1755">
  <animation>
   <frame tileid="1755" duration="110" />
   <frame tileid="1756" duration="110" />
   <frame tileid="1757" duration="110" />
   <frame tileid="1758" duration="110" />
  </animation>
 </tile>
 <tile id="1759">
  <animation>
   <frame tileid="1759" duration="110" />
   <frame tileid="1760" duration="110" />
   <frame tileid="1761" duration="110" />
   <frame tileid="1762" duration="110" />
  </animation>
 </tile>
 <tile id="1763">
  <animation>
   <frame tileid="1763" duration="110" />
   <frame tileid="1764" duration="110" />
   <frame tileid="1765" duration="110" />
   <frame tileid="1766" duration="110" />
  </animation>
 </tile>
 <tile id="1767">
  <animation>
   <frame tileid="1767" duration="110" />
   <frame tileid="1768" duration="110" />
   <frame tileid="1769" duration="110" />
   <frame tileid="1770" duration="110" />
  </animation>
 </tile>
 <tile id="1772">
  <animation>
   <frame tileid="1772" duration="110" />
   <frame tileid="1773" duration="110" />
   <frame tileid="1774" duration="110" />
   <frame tileid="1775" duration="110" />
  </animation>
 </tile>
 <tile id="1776">
  <animation>
   <frame tileid="1776" duration="110" />
   <frame tileid="1777" duration="110" />
   <frame tileid="1778" duration="110" />
   <frame tileid="1779" duration="110" />
  </animation>
 </tile>
 <tile id="1788">
  <animation>
   <frame tileid="1788" duration="300" />
   <frame tileid="1789" duration="300" />
   <frame tileid="1790" duration="300" />
   <frame tileid="1791" duration="300" />
  </animation>
 </tile>
 <tile id="1792">
  <properties>
   <property name="overlay" type="int" value="1788" />
  </properties>
  <animation>
   <frame tileid="1792" duration="300" />
   <frame tileid="1793" duration="300" />
   <frame tileid="1794" duration="300" />
   <frame tileid="1795" duration="300" />
  </animation>
 </tile>
 <tile id="1796">
  <animation>
   <frame tileid="1796" duration="300" />
   <frame tileid="1797" duration="300" />
   <frame tileid="1798" duration="300" />
   <frame tileid="1799" duration="300" />
  </animation>
 </tile>
 <tile id="1800">
  <properties>
   <property name="overlay" type="int" value="1796" />
  </properties>
  <animation>
   <frame tileid="1800" duration="300" />
   <frame tileid="1801" duration="300" />
   <frame tileid="1802" duration="300" />
   <frame tileid="1803" duration="300" />
  </animation>
 </tile>
 <tile id="1804">
  <animation>
   <frame tileid="1804" duration="300" />
   <frame tileid="1805" duration="300" />
   <frame tileid="1806" duration="300" />
   <frame tileid="1807" duration="300" />
  </animation>
 </tile>
 <tile id="1808">
  <properties>
   <property name="overlay" type="int" value="1804" />
  </properties>
  <animation>
   <frame tileid="1808" duration="300" />
   <frame tileid="1809" duration="300" />
   <frame tileid="1810" duration="300" />
   <frame tileid="1811" duration="300" />
  </animation>
 </tile>
 <tile id="1812">
  <animation>
   <frame tileid="1812" duration="300" />
   <frame tileid="1813" duration="300" />
   <frame tileid="1814" duration="300" />
   <frame tileid="1815" duration="300" />
  </animation>
 </tile>
 <tile id="1816">
  <properties>
   <property name="overlay" type="int" value="1812" />
  </properties>
  <animation>
   <frame tileid="1816" duration="300" />
   <frame tileid="1817" duration="300" />
   <frame tileid="1818" duration="300" />
   <frame tileid="1819" duration="300" />
  </animation>
 </tile>
 <tile id="1820">
  <animation>
   <frame tileid="1820" duration="300" />
   <frame tileid="1821" duration="300" />
   <frame tileid="1822" duration="300" />
   <frame tileid="1823" duration="300" />
  </animation>
 </tile>
 <tile id="1824">
  <properties>
   <property name="overlay" type="int" value="1820" />
  </properties>
  <animation>
   <frame tileid="1824" duration="300" />
   <frame tileid="1825" duration="300" />
   <frame tileid="1826" duration="300" />
   <frame tileid="1827" duration="300" />
  </animation>
 </tile>
 <tile id="1828">
  <animation>
   <frame tileid="1828" duration="300" />
   <frame tileid="1829" duration="300" />
   <frame tileid="1830" duration="300" />
   <frame tileid="1831" duration="300" />
  </animation>
 </tile>
 <tile id="1832">
  <properties>
   <property name="overlay" type="int" value="1828" />
  </properties>
  <animation>
   <frame tileid="1832" duration="300" />
   <frame tileid="1833" duration="300" />
   <frame tileid="1834" duration="300" />
   <frame tileid="1835" duration="300" />
  </animation>
 </tile>
 <tile id="1836">
  <animation>
   <frame tileid="1836" duration="300" />
   <frame tileid="1837" duration="300" />
   <frame tileid="1838" duration="300" />
   <frame tileid="1839" duration="300" />
  </animation>
 </tile>
 <tile id="1840">
  <properties>
   <property name="overlay" type="int" value="1836" />
  </properties>
  <animation>
   <frame tileid="1840" duration="300" />
   <frame tileid="1841" duration="300" />
   <frame tileid="1842" duration="300" />
   <frame tileid="1843" duration="300" />
  </animation>
 </tile>
 <tile id="1844">
  <animation>
   <frame tileid="1844" duration="300" />
   <frame tileid="1845" duration="300" />
   <frame tileid="1846" duration="300" />
   <frame tileid="1847" duration="300" />
  </animation>
 </tile>
 <tile id="1848">
  <properties>
   <property name="overlay" type="int" value="1844" />
  </properties>
  <animation>
   <frame tileid="1848" duration="300" />
   <frame tileid="1849" duration="300" />
   <frame tileid="1850" duration="300" />
   <frame tileid="1851" duration="300" />
  </animation>
 </tile>
 <tile id="1852">
  <animation>
   <frame tileid="1852" duration="300" />
   <frame tileid="1853" duration="300" />
   <frame tileid="1854" duration="300" />
   <frame tileid="1855" duration="300" />
  </animation>
 </tile>
 <tile id="1856">
  <properties>
   <property name="overlay" type="int" value="1852" />
  </properties>
  <animation>
   <frame tileid="1856" duration="300" />
   <frame tileid="1857" duration="300" />
   <frame tileid="1858" duration="300" />
   <frame tileid="1859" duration="300" />
  </animation>
 </tile>
 <tile id="1860">
  <animation>
   <frame tileid="1860" duration="300" />
   <frame tileid="1861" duration="300" />
   <frame tileid="1862" duration="300" />
   <frame tileid="1863" duration="300" />
  </animation>
 </tile>
 <tile id="1864">
  <properties>
   <property name="overlay" type="int" value="1860" />
  </properties>
  <animation>
   <frame tileid="1864" duration="300" />
   <frame tileid="1865" duration="300" />
   <frame tileid="1866" duration="300" />
   <frame tileid="1867" duration="300" />
  </animation>
 </tile>
 <tile id="1868">
  <animation>
   <frame tileid="1868" duration="300" />
   <frame tileid="1869" duration="300" />
   <frame tileid="1870" duration="300" />
   <frame tileid="1871" duration="300" />
  </animation>
 </tile>
 <tile id="1872">
  <properties>
   <property name="overlay" type="int" value="1868" />
  </properties>
  <animation>
   <frame tileid="1872" duration="300" />
   <frame tileid="1873" duration="300" />
   <frame tileid="1874" duration="300" />
   <frame tileid="1875" duration="300" />
  </animation>
 </tile>
 <tile id="1876">
  <animation>
   <frame tileid="1876" duration="300" />
   <frame tileid="1877" duration="300" />
   <frame tileid="1878" duration="300" />
   <frame tileid="1879" duration="300" />
  </animation>
 </tile>
 <tile id="1880">
  <properties>
   <property name="overlay" type="int" value="1876" />
  </properties>
  <animation>
   <frame tileid="1880" duration="300" />
   <frame tileid="1881" duration="300" />
   <frame tileid="1882" duration="300" />
   <frame tileid="1883" duration="300" />
  </animation>
 </tile>
 <tile id="1884">
  <animation>
   <frame tileid="1884" duration="300" />
   <frame tileid="1885" duration="300" />
   <frame tileid="1886" duration="300" />
   <frame tileid="1887" duration="300" />
  </animation>
 </tile>
 <tile id="1888">
  <properties>
   <property name="overlay" type="int" value="1884" />
  </properties>
  <animation>
   <frame tileid="1888" duration="300" />
   <frame tileid="1889" duration="300" />
   <frame tileid="1890" duration="300" />
   <frame tileid="1891" duration="300" />
  </animation>
 </tile>
 <tile id="1892">
  <animation>
   <frame tileid="1892" duration="300" />
   <frame tileid="1893" duration="300" />
   <frame tileid="1894" duration="300" />
   <frame tileid="1895" duration="300" />
  </animation>
 </tile>
 <tile id="1896">
  <properties>
   <property name="overlay" type="int" value="1892" />
  </properties>
  <animation>
   <frame tileid="1896" duration="300" />
   <frame tileid="1897" duration="300" />
   <frame tileid="1898" duration="300" />
   <frame tileid="1899" duration="300" />
  </animation>
 </tile>
 <tile id="1900">
  <animation>
   <frame tileid="1900" duration="300" />
   <frame tileid="1901" duration="300" />
   <frame tileid="1902" duration="300" />
   <frame tileid="1903" duration="300" />
  </animation>
 </tile>
 <tile id="1904">
  <properties>
   <property name="overlay" type="int" value="1900" />
  </properties>
  <animation>
   <frame tileid="1904" duration="300" />
   <frame tileid="1905" duration="300" />
   <frame tileid="1906" duration="300" />
   <frame tileid="1907" duration="300" />
  </animation>
 </tile>
 <tile id="1908">
  <animation>
   <frame tileid="1908" duration="300" />
   <frame tileid="1909" duration="300" />
   <frame tileid="1910" duration="300" />
   <frame tileid="1911" duration="300" />
  </animation>
 </tile>
 <tile id="1912">
  <properties>
   <property name="overlay" type="int" value="1908" />
  </properties>
  <animation>
   <frame tileid="1912" duration="300" />
   <frame tileid="1913" duration="300" />
   <frame tileid="1914" duration="300" />
   <frame tileid="1915" duration="300" />
  </animation>
 </tile>
 <tile id="1916">
  <animation>
   <frame tileid="1916" duration="300" />
   <frame tileid="1917" duration="300" />
   <frame tileid="1918" duration="300" />
   <frame tileid="1919" duration="300" />
  </animation>
 </tile>
 <tile id="1920">
  <properties>
   <property name="overlay" type="int" value="1916" />
  </properties>
  <animation>
   <frame tileid="1920" duration="300" />
   <frame tileid="1921" duration="300" />
   <frame tileid="1922" duration="300" />
   <frame tileid="1923" duration="300" />
  </animation>
 </tile>
</tileset>
