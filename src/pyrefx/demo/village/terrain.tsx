<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="terrain" tilewidth="16" tileheight="16" tilecount="2440" columns="40">
 <image source="terrain.png" width="640" height="976" />
 <tile id="18">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="18" duration="320" />
   <frame tileid="19" duration="320" />
   <frame tileid="20" duration="320" />
   <frame tileid="21" duration="320" />
  </animation>
 </tile>
 <tile id="24">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="24" duration="320" />
   <frame tileid="25" duration="320" />
   <frame tileid="26" duration="320" />
   <frame tileid="27" duration="320" />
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
 <tile id="37">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="37" duration="320" />
   <frame tileid="38" duration="320" />
   <frame tileid="39" duration="320" />
   <frame tileid="40" duration="320" />
  </animation>
 </tile>
 <tile id="70">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="70" duration="320" />
   <frame tileid="71" duration="320" />
   <frame tileid="72" duration="320" />
   <frame tileid="73" duration="320" />
  </animation>
 </tile>
 <tile id="75">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="75" duration="320" />
   <frame tileid="76" duration="320" />
   <frame tileid="77" duration="320" />
   <frame tileid="78" duration="320" />
  </animation>
 </tile>
 <tile id="80">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="80" duration="320" />
   <frame tileid="81" duration="320" />
   <frame tileid="82" duration="320" />
   <frame tileid="83" duration="320" />
  </animation>
 </tile>
 <tile id="100">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="100" duration="320" />
   <frame tileid="101" duration="320" />
   <frame tileid="102" duration="320" />
   <frame tileid="103" duration="320" />
  </animation>
 </tile>
 <tile id="105">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="105" duration="320" />
   <frame tileid="106" duration="320" />
   <frame tileid="107" duration="320" />
   <frame tileid="108" duration="320" />
  </animation>
 </tile>
 <tile id="110">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="110" duration="320" />
   <frame tileid="111" duration="320" />
   <frame tileid="112" duration="320" />
   <frame tileid="113" duration="320" />
  </animation>
 </tile>
 <tile id="138">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="138" duration="320" />
   <frame tileid="139" duration="320" />
   <frame tileid="140" duration="320" />
   <frame tileid="141" duration="320" />
  </animation>
 </tile>
 <tile id="143">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="143" duration="320" />
   <frame tileid="144" duration="320" />
   <frame tileid="145" duration="320" />
   <frame tileid="146" duration="320" />
  </animation>
 </tile>
 <tile id="149">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="149" duration="320" />
   <frame tileid="150" duration="320" />
   <frame tileid="151" duration="320" />
   <frame tileid="152" duration="320" />
  </animation>
 </tile>
 <tile id="167">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="167" duration="320" />
   <frame tileid="168" duration="320" />
   <frame tileid="169" duration="320" />
   <frame tileid="170" duration="320" />
  </animation>
 </tile>
 <tile id="197">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="197" duration="320" />
   <frame tileid="198" duration="320" />
   <frame tileid="199" duration="320" />
   <frame tileid="200" duration="320" />
  </animation>
 </tile>
 <tile id="202">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="202" duration="320" />
   <frame tileid="203" duration="320" />
   <frame tileid="204" duration="320" />
   <frame tileid="205" duration="320" />
  </animation>
 </tile>
 <tile id="206">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="206" duration="320" />
   <frame tileid="207" duration="320" />
   <frame tileid="208" duration="320" />
   <frame tileid="209" duration="320" />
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
 <tile id="250">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="250" duration="320" />
   <frame tileid="251" duration="320" />
   <frame tileid="252" duration="320" />
   <frame tileid="253" duration="320" />
  </animation>
 </tile>
 <tile id="256">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="256" duration="320" />
   <frame tileid="257" duration="320" />
   <frame tileid="258" duration="320" />
   <frame tileid="259" duration="320" />
  </animation>
 </tile>
 <tile id="275">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="275" duration="320" />
   <frame tileid="276" duration="320" />
   <frame tileid="277" duration="320" />
   <frame tileid="278" duration="320" />
  </animation>
 </tile>
 <tile id="280">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="280" duration="320" />
   <frame tileid="281" duration="320" />
   <frame tileid="282" duration="320" />
   <frame tileid="283" duration="320" />
  </animation>
 </tile>
 <tile id="294">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="294" duration="320" />
   <frame tileid="295" duration="320" />
   <frame tileid="296" duration="320" />
   <frame tileid="297" duration="320" />
  </animation>
 </tile>
 <tile id="300">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="300" duration="320" />
   <frame tileid="301" duration="320" />
   <frame tileid="302" duration="320" />
   <frame tileid="303" duration="320" />
  </animation>
 </tile>
 <tile id="306">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="306" duration="320" />
   <frame tileid="307" duration="320" />
   <frame tileid="308" duration="320" />
   <frame tileid="309" duration="320" />
  </animation>
 </tile>
 <tile id="325">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="325" duration="320" />
   <frame tileid="326" duration="320" />
   <frame tileid="327" duration="320" />
   <frame tileid="328" duration="320" />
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
 <tile id="349">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="349" duration="320" />
   <frame tileid="350" duration="320" />
   <frame tileid="351" duration="320" />
   <frame tileid="352" duration="320" />
  </animation>
 </tile>
 <tile id="354">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="354" duration="320" />
   <frame tileid="355" duration="320" />
   <frame tileid="356" duration="320" />
   <frame tileid="357" duration="320" />
  </animation>
 </tile>
 <tile id="358">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="358" duration="320" />
   <frame tileid="359" duration="320" />
   <frame tileid="360" duration="320" />
   <frame tileid="361" duration="320" />
  </animation>
 </tile>
 <tile id="363">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="363" duration="320" />
   <frame tileid="364" duration="320" />
   <frame tileid="365" duration="320" />
   <frame tileid="366" duration="320" />
  </animation>
 </tile>
 <tile id="378">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="378" duration="320" />
   <frame tileid="379" duration="320" />
   <frame tileid="380" duration="320" />
   <frame tileid="381" duration="320" />
  </animation>
 </tile>
 <tile id="383">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="383" duration="320" />
   <frame tileid="384" duration="320" />
   <frame tileid="385" duration="320" />
   <frame tileid="386" duration="320" />
  </animation>
 </tile>
 <tile id="408">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="408" duration="320" />
   <frame tileid="409" duration="320" />
   <frame tileid="410" duration="320" />
   <frame tileid="411" duration="320" />
  </animation>
 </tile>
 <tile id="413">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="413" duration="320" />
   <frame tileid="414" duration="320" />
   <frame tileid="415" duration="320" />
   <frame tileid="416" duration="320" />
  </animation>
 </tile>
 <tile id="417">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="417" duration="320" />
   <frame tileid="418" duration="320" />
   <frame tileid="419" duration="320" />
   <frame tileid="420" duration="320" />
  </animation>
 </tile>
 <tile id="479">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="479" duration="320" />
   <frame tileid="480" duration="320" />
   <frame tileid="481" duration="320" />
   <frame tileid="482" duration="320" />
  </animation>
 </tile>
 <tile id="516">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="516" duration="320" />
   <frame tileid="517" duration="320" />
   <frame tileid="518" duration="320" />
   <frame tileid="519" duration="320" />
  </animation>
 </tile>
 <tile id="550">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="550" duration="320" />
   <frame tileid="551" duration="320" />
   <frame tileid="552" duration="320" />
   <frame tileid="553" duration="320" />
  </animation>
 </tile>
 <tile id="556">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="556" duration="320" />
   <frame tileid="557" duration="320" />
   <frame tileid="558" duration="320" />
   <frame tileid="559" duration="320" />
  </animation>
 </tile>
 <tile id="583">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="583" duration="320" />
   <frame tileid="584" duration="320" />
   <frame tileid="585" duration="320" />
   <frame tileid="586" duration="320" />
  </animation>
 </tile>
 <tile id="588">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="588" duration="320" />
   <frame tileid="589" duration="320" />
   <frame tileid="590" duration="320" />
   <frame tileid="591" duration="320" />
  </animation>
 </tile>
 <tile id="593">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="593" duration="320" />
   <frame tileid="594" duration="320" />
   <frame tileid="595" duration="320" />
   <frame tileid="596" duration="320" />
  </animation>
 </tile>
 <tile id="599">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="600">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="601">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="602">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="605">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="607">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="625">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="625" duration="320" />
   <frame tileid="626" duration="320" />
   <frame tileid="627" duration="320" />
   <frame tileid="628" duration="320" />
  </animation>
 </tile>
 <tile id="652">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="652" duration="320" />
   <frame tileid="653" duration="320" />
   <frame tileid="654" duration="320" />
   <frame tileid="655" duration="320" />
  </animation>
 </tile>
 <tile id="658">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="658" duration="320" />
   <frame tileid="659" duration="320" />
   <frame tileid="660" duration="320" />
   <frame tileid="661" duration="320" />
  </animation>
 </tile>
 <tile id="663">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="663" duration="320" />
   <frame tileid="664" duration="320" />
   <frame tileid="665" duration="320" />
   <frame tileid="666" duration="320" />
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
 <tile id="675">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="675" duration="320" />
   <frame tileid="676" duration="320" />
   <frame tileid="677" duration="320" />
   <frame tileid="678" duration="320" />
  </animation>
 </tile>
 <tile id="680">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="681">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="682">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="683">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="686">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="688">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="703">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="703" duration="320" />
   <frame tileid="704" duration="320" />
   <frame tileid="705" duration="320" />
   <frame tileid="706" duration="320" />
  </animation>
 </tile>
 <tile id="707">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="707" duration="320" />
   <frame tileid="708" duration="320" />
   <frame tileid="709" duration="320" />
   <frame tileid="710" duration="320" />
  </animation>
 </tile>
 <tile id="719">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="719" duration="320" />
   <frame tileid="720" duration="320" />
   <frame tileid="721" duration="320" />
   <frame tileid="722" duration="320" />
  </animation>
 </tile>
 <tile id="724">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="724" duration="320" />
   <frame tileid="725" duration="320" />
   <frame tileid="726" duration="320" />
   <frame tileid="727" duration="320" />
  </animation>
 </tile>
 <tile id="730">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="730" duration="320" />
   <frame tileid="731" duration="320" />
   <frame tileid="732" duration="320" />
   <frame tileid="733" duration="320" />
  </animation>
 </tile>
 <tile id="736">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="736" duration="320" />
   <frame tileid="737" duration="320" />
   <frame tileid="738" duration="320" />
   <frame tileid="739" duration="320" />
  </animation>
 </tile>
 <tile id="741">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="741" duration="320" />
   <frame tileid="742" duration="320" />
   <frame tileid="743" duration="320" />
   <frame tileid="744" duration="320" />
  </animation>
 </tile>
 <tile id="746">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="746" duration="320" />
   <frame tileid="747" duration="320" />
   <frame tileid="748" duration="320" />
   <frame tileid="749" duration="320" />
  </animation>
 </tile>
 <tile id="750">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="750" duration="320" />
   <frame tileid="751" duration="320" />
   <frame tileid="752" duration="320" />
   <frame tileid="753" duration="320" />
  </animation>
 </tile>
 <tile id="755">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="755" duration="320" />
   <frame tileid="756" duration="320" />
   <frame tileid="757" duration="320" />
   <frame tileid="758" duration="320" />
  </animation>
 </tile>
 <tile id="761">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="761" duration="320" />
   <frame tileid="762" duration="320" />
   <frame tileid="763" duration="320" />
   <frame tileid="764" duration="320" />
  </animation>
 </tile>
 <tile id="767">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="767" duration="320" />
   <frame tileid="768" duration="320" />
   <frame tileid="769" duration="320" />
   <frame tileid="770" duration="320" />
  </animation>
 </tile>
 <tile id="773">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="773" duration="320" />
   <frame tileid="774" duration="320" />
   <frame tileid="775" duration="320" />
   <frame tileid="776" duration="320" />
  </animation>
 </tile>
 <tile id="780">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="780" duration="320" />
   <frame tileid="781" duration="320" />
   <frame tileid="782" duration="320" />
   <frame tileid="783" duration="320" />
  </animation>
 </tile>
 <tile id="790">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="790" duration="320" />
   <frame tileid="791" duration="320" />
   <frame tileid="792" duration="320" />
   <frame tileid="793" duration="320" />
  </animation>
 </tile>
 <tile id="795">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="795" duration="320" />
   <frame tileid="796" duration="320" />
   <frame tileid="797" duration="320" />
   <frame tileid="798" duration="320" />
  </animation>
 </tile>
 <tile id="800">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="800" duration="320" />
   <frame tileid="801" duration="320" />
   <frame tileid="802" duration="320" />
   <frame tileid="803" duration="320" />
  </animation>
 </tile>
 <tile id="804">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="804" duration="320" />
   <frame tileid="805" duration="320" />
   <frame tileid="806" duration="320" />
   <frame tileid="807" duration="320" />
  </animation>
 </tile>
 <tile id="808">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="808" duration="320" />
   <frame tileid="809" duration="320" />
   <frame tileid="810" duration="320" />
   <frame tileid="811" duration="320" />
  </animation>
 </tile>
 <tile id="814">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="817">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="818">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="838">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="838" duration="320" />
   <frame tileid="839" duration="320" />
   <frame tileid="840" duration="320" />
   <frame tileid="841" duration="320" />
  </animation>
 </tile>
 <tile id="843">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="843" duration="320" />
   <frame tileid="844" duration="320" />
   <frame tileid="845" duration="320" />
   <frame tileid="846" duration="320" />
  </animation>
 </tile>
 <tile id="851">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="851" duration="320" />
   <frame tileid="852" duration="320" />
   <frame tileid="853" duration="320" />
   <frame tileid="854" duration="320" />
  </animation>
 </tile>
 <tile id="857">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="857" duration="320" />
   <frame tileid="858" duration="320" />
   <frame tileid="859" duration="320" />
   <frame tileid="860" duration="320" />
  </animation>
 </tile>
 <tile id="862">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="862" duration="320" />
   <frame tileid="863" duration="320" />
   <frame tileid="864" duration="320" />
   <frame tileid="865" duration="320" />
  </animation>
 </tile>
 <tile id="866">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="866" duration="320" />
   <frame tileid="867" duration="320" />
   <frame tileid="868" duration="320" />
   <frame tileid="869" duration="320" />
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
 <tile id="874">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="874" duration="320" />
   <frame tileid="875" duration="320" />
   <frame tileid="876" duration="320" />
   <frame tileid="877" duration="320" />
  </animation>
 </tile>
 <tile id="878">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="878" duration="320" />
   <frame tileid="879" duration="320" />
   <frame tileid="880" duration="320" />
   <frame tileid="881" duration="320" />
  </animation>
 </tile>
 <tile id="882">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="882" duration="320" />
   <frame tileid="883" duration="320" />
   <frame tileid="884" duration="320" />
   <frame tileid="885" duration="320" />
  </animation>
 </tile>
 <tile id="886">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="886" duration="320" />
   <frame tileid="887" duration="320" />
   <frame tileid="888" duration="320" />
   <frame tileid="889" duration="320" />
  </animation>
 </tile>
 <tile id="890">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="890" duration="320" />
   <frame tileid="891" duration="320" />
   <frame tileid="892" duration="320" />
   <frame tileid="893" duration="320" />
  </animation>
 </tile>
 <tile id="894">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="894" duration="320" />
   <frame tileid="895" duration="320" />
   <frame tileid="896" duration="320" />
   <frame tileid="897" duration="320" />
  </animation>
 </tile>
 <tile id="898">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="898" duration="320" />
   <frame tileid="899" duration="320" />
   <frame tileid="900" duration="320" />
   <frame tileid="901" duration="320" />
  </animation>
 </tile>
 <tile id="902">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="902" duration="320" />
   <frame tileid="903" duration="320" />
   <frame tileid="904" duration="320" />
   <frame tileid="905" duration="320" />
  </animation>
 </tile>
 <tile id="906">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="906" duration="320" />
   <frame tileid="907" duration="320" />
   <frame tileid="908" duration="320" />
   <frame tileid="909" duration="320" />
  </animation>
 </tile>
 <tile id="911">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="911" duration="320" />
   <frame tileid="912" duration="320" />
   <frame tileid="913" duration="320" />
   <frame tileid="914" duration="320" />
  </animation>
 </tile>
 <tile id="916">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="916" duration="320" />
   <frame tileid="917" duration="320" />
   <frame tileid="918" duration="320" />
   <frame tileid="919" duration="320" />
  </animation>
 </tile>
 <tile id="920">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="920" duration="320" />
   <frame tileid="921" duration="320" />
   <frame tileid="922" duration="320" />
   <frame tileid="923" duration="320" />
  </animation>
 </tile>
 <tile id="926">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="926" duration="320" />
   <frame tileid="927" duration="320" />
   <frame tileid="928" duration="320" />
   <frame tileid="929" duration="320" />
  </animation>
 </tile>
 <tile id="933">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="935">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="936">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="937">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="938">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="958">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="958" duration="320" />
   <frame tileid="959" duration="320" />
   <frame tileid="960" duration="320" />
   <frame tileid="961" duration="320" />
  </animation>
 </tile>
 <tile id="966">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="966" duration="320" />
   <frame tileid="967" duration="320" />
   <frame tileid="968" duration="320" />
   <frame tileid="969" duration="320" />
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
 <tile id="981">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="981" duration="320" />
   <frame tileid="982" duration="320" />
   <frame tileid="983" duration="320" />
   <frame tileid="984" duration="320" />
  </animation>
 </tile>
 <tile id="986">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="986" duration="320" />
   <frame tileid="987" duration="320" />
   <frame tileid="988" duration="320" />
   <frame tileid="989" duration="320" />
  </animation>
 </tile>
 <tile id="991">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="991" duration="320" />
   <frame tileid="992" duration="320" />
   <frame tileid="993" duration="320" />
   <frame tileid="994" duration="320" />
  </animation>
 </tile>
 <tile id="998">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="998" duration="320" />
   <frame tileid="999" duration="320" />
   <frame tileid="1000" duration="320" />
   <frame tileid="1001" duration="320" />
  </animation>
 </tile>
 <tile id="1003">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1003" duration="320" />
   <frame tileid="1004" duration="320" />
   <frame tileid="1005" duration="320" />
   <frame tileid="1006" duration="320" />
  </animation>
 </tile>
 <tile id="1013">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1013" duration="320" />
   <frame tileid="1014" duration="320" />
   <frame tileid="1015" duration="320" />
   <frame tileid="1016" duration="320" />
  </animation>
 </tile>
 <tile id="1018">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1018" duration="320" />
   <frame tileid="1019" duration="320" />
   <frame tileid="1020" duration="320" />
   <frame tileid="1021" duration="320" />
  </animation>
 </tile>
 <tile id="1022">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1022" duration="320" />
   <frame tileid="1023" duration="320" />
   <frame tileid="1024" duration="320" />
   <frame tileid="1025" duration="320" />
  </animation>
 </tile>
 <tile id="1026">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1026" duration="320" />
   <frame tileid="1027" duration="320" />
   <frame tileid="1028" duration="320" />
   <frame tileid="1029" duration="320" />
  </animation>
 </tile>
 <tile id="1030">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1030" duration="320" />
   <frame tileid="1031" duration="320" />
   <frame tileid="1032" duration="320" />
   <frame tileid="1033" duration="320" />
  </animation>
 </tile>
 <tile id="1034">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1034" duration="320" />
   <frame tileid="1035" duration="320" />
   <frame tileid="1036" duration="320" />
   <frame tileid="1037" duration="320" />
  </animation>
 </tile>
 <tile id="1038">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1038" duration="320" />
   <frame tileid="1039" duration="320" />
   <frame tileid="1040" duration="320" />
   <frame tileid="1041" duration="320" />
  </animation>
 </tile>
 <tile id="1042">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1042" duration="320" />
   <frame tileid="1043" duration="320" />
   <frame tileid="1044" duration="320" />
   <frame tileid="1045" duration="320" />
  </animation>
 </tile>
 <tile id="1046">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1046" duration="320" />
   <frame tileid="1047" duration="320" />
   <frame tileid="1048" duration="320" />
   <frame tileid="1049" duration="320" />
  </animation>
 </tile>
 <tile id="1050">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1050" duration="320" />
   <frame tileid="1051" duration="320" />
   <frame tileid="1052" duration="320" />
   <frame tileid="1053" duration="320" />
  </animation>
 </tile>
 <tile id="1054">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1054" duration="320" />
   <frame tileid="1055" duration="320" />
   <frame tileid="1056" duration="320" />
   <frame tileid="1057" duration="320" />
  </animation>
 </tile>
 <tile id="1058">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1058" duration="320" />
   <frame tileid="1059" duration="320" />
   <frame tileid="1060" duration="320" />
   <frame tileid="1061" duration="320" />
  </animation>
 </tile>
 <tile id="1062">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1062" duration="320" />
   <frame tileid="1063" duration="320" />
   <frame tileid="1064" duration="320" />
   <frame tileid="1065" duration="320" />
  </animation>
 </tile>
 <tile id="1066">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1066" duration="320" />
   <frame tileid="1067" duration="320" />
   <frame tileid="1068" duration="320" />
   <frame tileid="1069" duration="320" />
  </animation>
 </tile>
 <tile id="1070">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1070" duration="320" />
   <frame tileid="1071" duration="320" />
   <frame tileid="1072" duration="320" />
   <frame tileid="1073" duration="320" />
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
 <tile id="1079">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1079" duration="320" />
   <frame tileid="1080" duration="320" />
   <frame tileid="1081" duration="320" />
   <frame tileid="1082" duration="320" />
  </animation>
 </tile>
 <tile id="1088">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1089">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1090">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1091">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1092">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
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
 <tile id="1135">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1135" duration="320" />
   <frame tileid="1136" duration="320" />
   <frame tileid="1137" duration="320" />
   <frame tileid="1138" duration="320" />
  </animation>
 </tile>
 <tile id="1139">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1139" duration="320" />
   <frame tileid="1140" duration="320" />
   <frame tileid="1141" duration="320" />
   <frame tileid="1142" duration="320" />
  </animation>
 </tile>
 <tile id="1143">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1143" duration="320" />
   <frame tileid="1144" duration="320" />
   <frame tileid="1145" duration="320" />
   <frame tileid="1146" duration="320" />
  </animation>
 </tile>
 <tile id="1147">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1147" duration="320" />
   <frame tileid="1148" duration="320" />
   <frame tileid="1149" duration="320" />
   <frame tileid="1150" duration="320" />
  </animation>
 </tile>
 <tile id="1152">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1152" duration="320" />
   <frame tileid="1153" duration="320" />
   <frame tileid="1154" duration="320" />
   <frame tileid="1155" duration="320" />
  </animation>
 </tile>
 <tile id="1157">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1158">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1161">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1161" duration="320" />
   <frame tileid="1162" duration="320" />
   <frame tileid="1163" duration="320" />
   <frame tileid="1164" duration="320" />
  </animation>
 </tile>
 <tile id="1166">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1166" duration="320" />
   <frame tileid="1167" duration="320" />
   <frame tileid="1168" duration="320" />
   <frame tileid="1169" duration="320" />
  </animation>
 </tile>
 <tile id="1170">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1170" duration="320" />
   <frame tileid="1171" duration="320" />
   <frame tileid="1172" duration="320" />
   <frame tileid="1173" duration="320" />
  </animation>
 </tile>
 <tile id="1174">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1174" duration="320" />
   <frame tileid="1175" duration="320" />
   <frame tileid="1176" duration="320" />
   <frame tileid="1177" duration="320" />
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
 <tile id="1182">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1182" duration="320" />
   <frame tileid="1183" duration="320" />
   <frame tileid="1184" duration="320" />
   <frame tileid="1185" duration="320" />
  </animation>
 </tile>
 <tile id="1186">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1186" duration="320" />
   <frame tileid="1187" duration="320" />
   <frame tileid="1188" duration="320" />
   <frame tileid="1189" duration="320" />
  </animation>
 </tile>
 <tile id="1190">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1190" duration="320" />
   <frame tileid="1191" duration="320" />
   <frame tileid="1192" duration="320" />
   <frame tileid="1193" duration="320" />
  </animation>
 </tile>
 <tile id="1194">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1194" duration="320" />
   <frame tileid="1195" duration="320" />
   <frame tileid="1196" duration="320" />
   <frame tileid="1197" duration="320" />
  </animation>
 </tile>
 <tile id="1198">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1198" duration="320" />
   <frame tileid="1199" duration="320" />
   <frame tileid="1200" duration="320" />
   <frame tileid="1201" duration="320" />
  </animation>
 </tile>
 <tile id="1202">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1202" duration="320" />
   <frame tileid="1203" duration="320" />
   <frame tileid="1204" duration="320" />
   <frame tileid="1205" duration="320" />
  </animation>
 </tile>
 <tile id="1206">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1206" duration="320" />
   <frame tileid="1207" duration="320" />
   <frame tileid="1208" duration="320" />
   <frame tileid="1209" duration="320" />
  </animation>
 </tile>
 <tile id="1210">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1210" duration="320" />
   <frame tileid="1211" duration="320" />
   <frame tileid="1212" duration="320" />
   <frame tileid="1213" duration="320" />
  </animation>
 </tile>
 <tile id="1214">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1214" duration="320" />
   <frame tileid="1215" duration="320" />
   <frame tileid="1216" duration="320" />
   <frame tileid="1217" duration="320" />
  </animation>
 </tile>
 <tile id="1230">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1231">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1232">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1233">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1235">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1236">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1236" duration="320" />
   <frame tileid="1237" duration="320" />
   <frame tileid="1238" duration="320" />
   <frame tileid="1239" duration="320" />
  </animation>
 </tile>
 <tile id="1241">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1241" duration="320" />
   <frame tileid="1242" duration="320" />
   <frame tileid="1243" duration="320" />
   <frame tileid="1244" duration="320" />
  </animation>
 </tile>
 <tile id="1245">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1245" duration="320" />
   <frame tileid="1246" duration="320" />
   <frame tileid="1247" duration="320" />
   <frame tileid="1248" duration="320" />
  </animation>
 </tile>
 <tile id="1249">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1249" duration="320" />
   <frame tileid="1250" duration="320" />
   <frame tileid="1251" duration="320" />
   <frame tileid="1252" duration="320" />
  </animation>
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
 <tile id="1257">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1257" duration="320" />
   <frame tileid="1258" duration="320" />
   <frame tileid="1259" duration="320" />
   <frame tileid="1260" duration="320" />
  </animation>
 </tile>
 <tile id="1261">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1261" duration="320" />
   <frame tileid="1262" duration="320" />
   <frame tileid="1263" duration="320" />
   <frame tileid="1264" duration="320" />
  </animation>
 </tile>
 <tile id="1265">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1265" duration="320" />
   <frame tileid="1266" duration="320" />
   <frame tileid="1267" duration="320" />
   <frame tileid="1268" duration="320" />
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
 <tile id="1273">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1273" duration="320" />
   <frame tileid="1274" duration="320" />
   <frame tileid="1275" duration="320" />
   <frame tileid="1276" duration="320" />
  </animation>
 </tile>
 <tile id="1277">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1277" duration="320" />
   <frame tileid="1278" duration="320" />
   <frame tileid="1279" duration="320" />
   <frame tileid="1280" duration="320" />
  </animation>
 </tile>
 <tile id="1281">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1281" duration="320" />
   <frame tileid="1282" duration="320" />
   <frame tileid="1283" duration="320" />
   <frame tileid="1284" duration="320" />
  </animation>
 </tile>
 <tile id="1286">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1287">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1289">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1289" duration="320" />
   <frame tileid="1290" duration="320" />
   <frame tileid="1291" duration="320" />
   <frame tileid="1292" duration="320" />
  </animation>
 </tile>
 <tile id="1294">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1294" duration="320" />
   <frame tileid="1295" duration="320" />
   <frame tileid="1296" duration="320" />
   <frame tileid="1297" duration="320" />
  </animation>
 </tile>
 <tile id="1298">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1298" duration="320" />
   <frame tileid="1299" duration="320" />
   <frame tileid="1300" duration="320" />
   <frame tileid="1301" duration="320" />
  </animation>
 </tile>
 <tile id="1302">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1302" duration="320" />
   <frame tileid="1303" duration="320" />
   <frame tileid="1304" duration="320" />
   <frame tileid="1305" duration="320" />
  </animation>
 </tile>
 <tile id="1306">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1306" duration="320" />
   <frame tileid="1307" duration="320" />
   <frame tileid="1308" duration="320" />
   <frame tileid="1309" duration="320" />
  </animation>
 </tile>
 <tile id="1310">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1310" duration="320" />
   <frame tileid="1311" duration="320" />
   <frame tileid="1312" duration="320" />
   <frame tileid="1313" duration="320" />
  </animation>
 </tile>
 <tile id="1314">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1314" duration="320" />
   <frame tileid="1315" duration="320" />
   <frame tileid="1316" duration="320" />
   <frame tileid="1317" duration="320" />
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
 <tile id="1322">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1322" duration="320" />
   <frame tileid="1323" duration="320" />
   <frame tileid="1324" duration="320" />
   <frame tileid="1325" duration="320" />
  </animation>
 </tile>
 <tile id="1326">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1326" duration="320" />
   <frame tileid="1327" duration="320" />
   <frame tileid="1328" duration="320" />
   <frame tileid="1329" duration="320" />
  </animation>
 </tile>
 <tile id="1330">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1330" duration="320" />
   <frame tileid="1331" duration="320" />
   <frame tileid="1332" duration="320" />
   <frame tileid="1333" duration="320" />
  </animation>
 </tile>
 <tile id="1334">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1334" duration="320" />
   <frame tileid="1335" duration="320" />
   <frame tileid="1336" duration="320" />
   <frame tileid="1337" duration="320" />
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
 <tile id="1355">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1356">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1359">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1359" duration="320" />
   <frame tileid="1360" duration="320" />
   <frame tileid="1361" duration="320" />
   <frame tileid="1362" duration="320" />
  </animation>
 </tile>
 <tile id="1363">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1363" duration="320" />
   <frame tileid="1364" duration="320" />
   <frame tileid="1365" duration="320" />
   <frame tileid="1366" duration="320" />
  </animation>
 </tile>
 <tile id="1367">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1367" duration="320" />
   <frame tileid="1368" duration="320" />
   <frame tileid="1369" duration="320" />
   <frame tileid="1370" duration="320" />
  </animation>
 </tile>
 <tile id="1371">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1371" duration="320" />
   <frame tileid="1372" duration="320" />
   <frame tileid="1373" duration="320" />
   <frame tileid="1374" duration="320" />
  </animation>
 </tile>
 <tile id="1375">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1375" duration="320" />
   <frame tileid="1376" duration="320" />
   <frame tileid="1377" duration="320" />
   <frame tileid="1378" duration="320" />
  </animation>
 </tile>
 <tile id="1379">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1379" duration="320" />
   <frame tileid="1380" duration="320" />
   <frame tileid="1381" duration="320" />
   <frame tileid="1382" duration="320" />
  </animation>
 </tile>
 <tile id="1383">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1383" duration="320" />
   <frame tileid="1384" duration="320" />
   <frame tileid="1385" duration="320" />
   <frame tileid="1386" duration="320" />
  </animation>
 </tile>
 <tile id="1389">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1393">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1393" duration="320" />
   <frame tileid="1394" duration="320" />
   <frame tileid="1395" duration="320" />
   <frame tileid="1396" duration="320" />
  </animation>
 </tile>
 <tile id="1397">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1397" duration="320" />
   <frame tileid="1398" duration="320" />
   <frame tileid="1399" duration="320" />
   <frame tileid="1400" duration="320" />
  </animation>
 </tile>
 <tile id="1401">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1401" duration="320" />
   <frame tileid="1402" duration="320" />
   <frame tileid="1403" duration="320" />
   <frame tileid="1404" duration="320" />
  </animation>
 </tile>
 <tile id="1405">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1405" duration="320" />
   <frame tileid="1406" duration="320" />
   <frame tileid="1407" duration="320" />
   <frame tileid="1408" duration="320" />
  </animation>
 </tile>
 <tile id="1409">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1409" duration="320" />
   <frame tileid="1410" duration="320" />
   <frame tileid="1411" duration="320" />
   <frame tileid="1412" duration="320" />
  </animation>
 </tile>
 <tile id="1413">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1413" duration="320" />
   <frame tileid="1414" duration="320" />
   <frame tileid="1415" duration="320" />
   <frame tileid="1416" duration="320" />
  </animation>
 </tile>
 <tile id="1417">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1417" duration="320" />
   <frame tileid="1418" duration="320" />
   <frame tileid="1419" duration="320" />
   <frame tileid="1420" duration="320" />
  </animation>
 </tile>
 <tile id="1421">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1421" duration="320" />
   <frame tileid="1422" duration="320" />
   <frame tileid="1423" duration="320" />
   <frame tileid="1424" duration="320" />
  </animation>
 </tile>
 <tile id="1425">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1425" duration="320" />
   <frame tileid="1426" duration="320" />
   <frame tileid="1427" duration="320" />
   <frame tileid="1428" duration="320" />
  </animation>
 </tile>
 <tile id="1429">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1429" duration="320" />
   <frame tileid="1430" duration="320" />
   <frame tileid="1431" duration="320" />
   <frame tileid="1432" duration="320" />
  </animation>
 </tile>
 <tile id="1433">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1433" duration="320" />
   <frame tileid="1434" duration="320" />
   <frame tileid="1435" duration="320" />
   <frame tileid="1436" duration="320" />
  </animation>
 </tile>
 <tile id="1437">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1437" duration="320" />
   <frame tileid="1438" duration="320" />
   <frame tileid="1439" duration="320" />
   <frame tileid="1440" duration="320" />
  </animation>
 </tile>
 <tile id="1441">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1441" duration="320" />
   <frame tileid="1442" duration="320" />
   <frame tileid="1443" duration="320" />
   <frame tileid="1444" duration="320" />
  </animation>
 </tile>
 <tile id="1445">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1445" duration="320" />
   <frame tileid="1446" duration="320" />
   <frame tileid="1447" duration="320" />
   <frame tileid="1448" duration="320" />
  </animation>
 </tile>
 <tile id="1449">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1449" duration="320" />
   <frame tileid="1450" duration="320" />
   <frame tileid="1451" duration="320" />
   <frame tileid="1452" duration="320" />
  </animation>
 </tile>
 <tile id="1453">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1453" duration="320" />
   <frame tileid="1454" duration="320" />
   <frame tileid="1455" duration="320" />
   <frame tileid="1456" duration="320" />
  </animation>
 </tile>
 <tile id="1457">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1457" duration="320" />
   <frame tileid="1458" duration="320" />
   <frame tileid="1459" duration="320" />
   <frame tileid="1460" duration="320" />
  </animation>
 </tile>
 <tile id="1461">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1461" duration="320" />
   <frame tileid="1462" duration="320" />
   <frame tileid="1463" duration="320" />
   <frame tileid="1464" duration="320" />
  </animation>
 </tile>
 <tile id="1465">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1465" duration="320" />
   <frame tileid="1466" duration="320" />
   <frame tileid="1467" duration="320" />
   <frame tileid="1468" duration="320" />
  </animation>
 </tile>
 <tile id="1473">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1473" duration="320" />
   <frame tileid="1474" duration="320" />
   <frame tileid="1475" duration="320" />
   <frame tileid="1476" duration="320" />
  </animation>
 </tile>
 <tile id="1487">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1488">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1489">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1489" duration="320" />
   <frame tileid="1490" duration="320" />
   <frame tileid="1491" duration="320" />
   <frame tileid="1492" duration="320" />
  </animation>
 </tile>
 <tile id="1494">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1494" duration="320" />
   <frame tileid="1495" duration="320" />
   <frame tileid="1496" duration="320" />
   <frame tileid="1497" duration="320" />
  </animation>
 </tile>
 <tile id="1498">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1498" duration="320" />
   <frame tileid="1499" duration="320" />
   <frame tileid="1500" duration="320" />
   <frame tileid="1501" duration="320" />
  </animation>
 </tile>
 <tile id="1502">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1502" duration="320" />
   <frame tileid="1503" duration="320" />
   <frame tileid="1504" duration="320" />
   <frame tileid="1505" duration="320" />
  </animation>
 </tile>
 <tile id="1506">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1506" duration="320" />
   <frame tileid="1507" duration="320" />
   <frame tileid="1508" duration="320" />
   <frame tileid="1509" duration="320" />
  </animation>
 </tile>
 <tile id="1510">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1510" duration="320" />
   <frame tileid="1511" duration="320" />
   <frame tileid="1512" duration="320" />
   <frame tileid="1513" duration="320" />
  </animation>
 </tile>
 <tile id="1516">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1519">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1521">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1523">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1523" duration="320" />
   <frame tileid="1524" duration="320" />
   <frame tileid="1525" duration="320" />
   <frame tileid="1526" duration="320" />
  </animation>
 </tile>
 <tile id="1528">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1528" duration="320" />
   <frame tileid="1529" duration="320" />
   <frame tileid="1530" duration="320" />
   <frame tileid="1531" duration="320" />
  </animation>
 </tile>
 <tile id="1532">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1532" duration="320" />
   <frame tileid="1533" duration="320" />
   <frame tileid="1534" duration="320" />
   <frame tileid="1535" duration="320" />
  </animation>
 </tile>
 <tile id="1536">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1536" duration="320" />
   <frame tileid="1537" duration="320" />
   <frame tileid="1538" duration="320" />
   <frame tileid="1539" duration="320" />
  </animation>
 </tile>
 <tile id="1540">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1540" duration="320" />
   <frame tileid="1541" duration="320" />
   <frame tileid="1542" duration="320" />
   <frame tileid="1543" duration="320" />
  </animation>
 </tile>
 <tile id="1544">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1544" duration="320" />
   <frame tileid="1545" duration="320" />
   <frame tileid="1546" duration="320" />
   <frame tileid="1547" duration="320" />
  </animation>
 </tile>
 <tile id="1548">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1548" duration="320" />
   <frame tileid="1549" duration="320" />
   <frame tileid="1550" duration="320" />
   <frame tileid="1551" duration="320" />
  </animation>
 </tile>
 <tile id="1552">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1552" duration="320" />
   <frame tileid="1553" duration="320" />
   <frame tileid="1554" duration="320" />
   <frame tileid="1555" duration="320" />
  </animation>
 </tile>
 <tile id="1556">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1556" duration="320" />
   <frame tileid="1557" duration="320" />
   <frame tileid="1558" duration="320" />
   <frame tileid="1559" duration="320" />
  </animation>
 </tile>
 <tile id="1560">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1560" duration="320" />
   <frame tileid="1561" duration="320" />
   <frame tileid="1562" duration="320" />
   <frame tileid="1563" duration="320" />
  </animation>
 </tile>
 <tile id="1564">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1564" duration="320" />
   <frame tileid="1565" duration="320" />
   <frame tileid="1566" duration="320" />
   <frame tileid="1567" duration="320" />
  </animation>
 </tile>
 <tile id="1568">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1568" duration="320" />
   <frame tileid="1569" duration="320" />
   <frame tileid="1570" duration="320" />
   <frame tileid="1571" duration="320" />
  </animation>
 </tile>
 <tile id="1572">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1572" duration="320" />
   <frame tileid="1573" duration="320" />
   <frame tileid="1574" duration="320" />
   <frame tileid="1575" duration="320" />
  </animation>
 </tile>
 <tile id="1576">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1576" duration="320" />
   <frame tileid="1577" duration="320" />
   <frame tileid="1578" duration="320" />
   <frame tileid="1579" duration="320" />
  </animation>
 </tile>
 <tile id="1580">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1580" duration="320" />
   <frame tileid="1581" duration="320" />
   <frame tileid="1582" duration="320" />
   <frame tileid="1583" duration="320" />
  </animation>
 </tile>
 <tile id="1584">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1584" duration="320" />
   <frame tileid="1585" duration="320" />
   <frame tileid="1586" duration="320" />
   <frame tileid="1587" duration="320" />
  </animation>
 </tile>
 <tile id="1588">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1588" duration="320" />
   <frame tileid="1589" duration="320" />
   <frame tileid="1590" duration="320" />
   <frame tileid="1591" duration="320" />
  </animation>
 </tile>
 <tile id="1592">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1592" duration="320" />
   <frame tileid="1593" duration="320" />
   <frame tileid="1594" duration="320" />
   <frame tileid="1595" duration="320" />
  </animation>
 </tile>
 <tile id="1596">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1596" duration="320" />
   <frame tileid="1597" duration="320" />
   <frame tileid="1598" duration="320" />
   <frame tileid="1599" duration="320" />
  </animation>
 </tile>
 <tile id="1600">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1600" duration="320" />
   <frame tileid="1601" duration="320" />
   <frame tileid="1602" duration="320" />
   <frame tileid="1603" duration="320" />
  </animation>
 </tile>
 <tile id="1606">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1606" duration="320" />
   <frame tileid="1607" duration="320" />
   <frame tileid="1608" duration="320" />
   <frame tileid="1609" duration="320" />
  </animation>
 </tile>
 <tile id="1617">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1620">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1621">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1622">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1622" duration="320" />
   <frame tileid="1623" duration="320" />
   <frame tileid="1624" duration="320" />
   <frame tileid="1625" duration="320" />
  </animation>
 </tile>
 <tile id="1627">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1627" duration="320" />
   <frame tileid="1628" duration="320" />
   <frame tileid="1629" duration="320" />
   <frame tileid="1630" duration="320" />
  </animation>
 </tile>
 <tile id="1631">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1631" duration="320" />
   <frame tileid="1632" duration="320" />
   <frame tileid="1633" duration="320" />
   <frame tileid="1634" duration="320" />
  </animation>
 </tile>
 <tile id="1635">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1635" duration="320" />
   <frame tileid="1636" duration="320" />
   <frame tileid="1637" duration="320" />
   <frame tileid="1638" duration="320" />
  </animation>
 </tile>
 <tile id="1639">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1639" duration="320" />
   <frame tileid="1640" duration="320" />
   <frame tileid="1641" duration="320" />
   <frame tileid="1642" duration="320" />
  </animation>
 </tile>
 <tile id="1643">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1643" duration="320" />
   <frame tileid="1644" duration="320" />
   <frame tileid="1645" duration="320" />
   <frame tileid="1646" duration="320" />
  </animation>
 </tile>
 <tile id="1647">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1647" duration="320" />
   <frame tileid="1648" duration="320" />
   <frame tileid="1649" duration="320" />
   <frame tileid="1650" duration="320" />
  </animation>
 </tile>
 <tile id="1651">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1651" duration="320" />
   <frame tileid="1652" duration="320" />
   <frame tileid="1653" duration="320" />
   <frame tileid="1654" duration="320" />
  </animation>
 </tile>
 <tile id="1655">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1655" duration="320" />
   <frame tileid="1656" duration="320" />
   <frame tileid="1657" duration="320" />
   <frame tileid="1658" duration="320" />
  </animation>
 </tile>
 <tile id="1659">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1659" duration="320" />
   <frame tileid="1660" duration="320" />
   <frame tileid="1661" duration="320" />
   <frame tileid="1662" duration="320" />
  </animation>
 </tile>
 <tile id="1666">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1667">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1668">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1671">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1671" duration="320" />
   <frame tileid="1672" duration="320" />
   <frame tileid="1673" duration="320" />
   <frame tileid="1674" duration="320" />
  </animation>
 </tile>
 <tile id="1676">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1676" duration="320" />
   <frame tileid="1677" duration="320" />
   <frame tileid="1678" duration="320" />
   <frame tileid="1679" duration="320" />
  </animation>
 </tile>
 <tile id="1681">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1681" duration="320" />
   <frame tileid="1682" duration="320" />
   <frame tileid="1683" duration="320" />
   <frame tileid="1684" duration="320" />
  </animation>
 </tile>
 <tile id="1686">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1686" duration="320" />
   <frame tileid="1687" duration="320" />
   <frame tileid="1688" duration="320" />
   <frame tileid="1689" duration="320" />
  </animation>
 </tile>
 <tile id="1690">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1690" duration="320" />
   <frame tileid="1691" duration="320" />
   <frame tileid="1692" duration="320" />
   <frame tileid="1693" duration="320" />
  </animation>
 </tile>
 <tile id="1694">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1694" duration="320" />
   <frame tileid="1695" duration="320" />
   <frame tileid="1696" duration="320" />
   <frame tileid="1697" duration="320" />
  </animation>
 </tile>
 <tile id="1698">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1698" duration="320" />
   <frame tileid="1699" duration="320" />
   <frame tileid="1700" duration="320" />
   <frame tileid="1701" duration="320" />
  </animation>
 </tile>
 <tile id="1703">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1703" duration="320" />
   <frame tileid="1704" duration="320" />
   <frame tileid="1705" duration="320" />
   <frame tileid="1706" duration="320" />
  </animation>
 </tile>
 <tile id="1708">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1708" duration="320" />
   <frame tileid="1709" duration="320" />
   <frame tileid="1710" duration="320" />
   <frame tileid="1711" duration="320" />
  </animation>
 </tile>
 <tile id="1716">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1716" duration="320" />
   <frame tileid="1717" duration="320" />
   <frame tileid="1718" duration="320" />
   <frame tileid="1719" duration="320" />
  </animation>
 </tile>
 <tile id="1721">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1721" duration="320" />
   <frame tileid="1722" duration="320" />
   <frame tileid="1723" duration="320" />
   <frame tileid="1724" duration="320" />
  </animation>
 </tile>
 <tile id="1725">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1725" duration="320" />
   <frame tileid="1726" duration="320" />
   <frame tileid="1727" duration="320" />
   <frame tileid="1728" duration="320" />
  </animation>
 </tile>
 <tile id="1729">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1729" duration="320" />
   <frame tileid="1730" duration="320" />
   <frame tileid="1731" duration="320" />
   <frame tileid="1732" duration="320" />
  </animation>
 </tile>
 <tile id="1733">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1733" duration="320" />
   <frame tileid="1734" duration="320" />
   <frame tileid="1735" duration="320" />
   <frame tileid="1736" duration="320" />
  </animation>
 </tile>
 <tile id="1737">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1737" duration="320" />
   <frame tileid="1738" duration="320" />
   <frame tileid="1739" duration="320" />
   <frame tileid="1740" duration="320" />
  </animation>
 </tile>
 <tile id="1741">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1741" duration="320" />
   <frame tileid="1742" duration="320" />
   <frame tileid="1743" duration="320" />
   <frame tileid="1744" duration="320" />
  </animation>
 </tile>
 <tile id="1745">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1745" duration="320" />
   <frame tileid="1746" duration="320" />
   <frame tileid="1747" duration="320" />
   <frame tileid="1748" duration="320" />
  </animation>
 </tile>
 <tile id="1749">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1749" duration="320" />
   <frame tileid="1750" duration="320" />
   <frame tileid="1751" duration="320" />
   <frame tileid="1752" duration="320" />
  </animation>
 </tile>
 <tile id="1753">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1753" duration="320" />
   <frame tileid="1754" duration="320" />
   <frame tileid="1755" duration="320" />
   <frame tileid="1756" duration="320" />
  </animation>
 </tile>
 <tile id="1757">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1757" duration="320" />
   <frame tileid="1758" duration="320" />
   <frame tileid="1759" duration="320" />
   <frame tileid="1760" duration="320" />
  </animation>
 </tile>
 <tile id="1761">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1761" duration="320" />
   <frame tileid="1762" duration="320" />
   <frame tileid="1763" duration="320" />
   <frame tileid="1764" duration="320" />
  </animation>
 </tile>
 <tile id="1770">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1772">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1773">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1775">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1776">
  <properties>
   <property name="grass" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1777">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1777" duration="320" />
   <frame tileid="1778" duration="320" />
   <frame tileid="1779" duration="320" />
   <frame tileid="1780" duration="320" />
  </animation>
 </tile>
 <tile id="1782">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1782" duration="320" />
   <frame tileid="1783" duration="320" />
   <frame tileid="1784" duration="320" />
   <frame tileid="1785" duration="320" />
  </animation>
 </tile>
 <tile id="1786">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1786" duration="320" />
   <frame tileid="1787" duration="320" />
   <frame tileid="1788" duration="320" />
   <frame tileid="1789" duration="320" />
  </animation>
 </tile>
 <tile id="1790">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1790" duration="320" />
   <frame tileid="1791" duration="320" />
   <frame tileid="1792" duration="320" />
   <frame tileid="1793" duration="320" />
  </animation>
 </tile>
 <tile id="1794">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1794" duration="320" />
   <frame tileid="1795" duration="320" />
   <frame tileid="1796" duration="320" />
   <frame tileid="1797" duration="320" />
  </animation>
 </tile>
 <tile id="1798">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1798" duration="320" />
   <frame tileid="1799" duration="320" />
   <frame tileid="1800" duration="320" />
   <frame tileid="1801" duration="320" />
  </animation>
 </tile>
 <tile id="1802">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1802" duration="320" />
   <frame tileid="1803" duration="320" />
   <frame tileid="1804" duration="320" />
   <frame tileid="1805" duration="320" />
  </animation>
 </tile>
 <tile id="1806">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1806" duration="320" />
   <frame tileid="1807" duration="320" />
   <frame tileid="1808" duration="320" />
   <frame tileid="1809" duration="320" />
  </animation>
 </tile>
 <tile id="1810">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1810" duration="320" />
   <frame tileid="1811" duration="320" />
   <frame tileid="1812" duration="320" />
   <frame tileid="1813" duration="320" />
  </animation>
 </tile>
 <tile id="1814">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1814" duration="320" />
   <frame tileid="1815" duration="320" />
   <frame tileid="1816" duration="320" />
   <frame tileid="1817" duration="320" />
  </animation>
 </tile>
 <tile id="1818">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1818" duration="320" />
   <frame tileid="1819" duration="320" />
   <frame tileid="1820" duration="320" />
   <frame tileid="1821" duration="320" />
  </animation>
 </tile>
 <tile id="1823">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1823" duration="320" />
   <frame tileid="1824" duration="320" />
   <frame tileid="1825" duration="320" />
   <frame tileid="1826" duration="320" />
  </animation>
 </tile>
 <tile id="1828">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1828" duration="320" />
   <frame tileid="1829" duration="320" />
   <frame tileid="1830" duration="320" />
   <frame tileid="1831" duration="320" />
  </animation>
 </tile>
 <tile id="1838">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1838" duration="320" />
   <frame tileid="1839" duration="320" />
   <frame tileid="1840" duration="320" />
   <frame tileid="1841" duration="320" />
  </animation>
 </tile>
 <tile id="1843">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1843" duration="320" />
   <frame tileid="1844" duration="320" />
   <frame tileid="1845" duration="320" />
   <frame tileid="1846" duration="320" />
  </animation>
 </tile>
 <tile id="1848">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1848" duration="320" />
   <frame tileid="1849" duration="320" />
   <frame tileid="1850" duration="320" />
   <frame tileid="1851" duration="320" />
  </animation>
 </tile>
 <tile id="1853">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1853" duration="320" />
   <frame tileid="1854" duration="320" />
   <frame tileid="1855" duration="320" />
   <frame tileid="1856" duration="320" />
  </animation>
 </tile>
 <tile id="1858">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1858" duration="320" />
   <frame tileid="1859" duration="320" />
   <frame tileid="1860" duration="320" />
   <frame tileid="1861" duration="320" />
  </animation>
 </tile>
 <tile id="1864">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1864" duration="320" />
   <frame tileid="1865" duration="320" />
   <frame tileid="1866" duration="320" />
   <frame tileid="1867" duration="320" />
  </animation>
 </tile>
 <tile id="1869">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1869" duration="320" />
   <frame tileid="1870" duration="320" />
   <frame tileid="1871" duration="320" />
   <frame tileid="1872" duration="320" />
  </animation>
 </tile>
 <tile id="1874">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1874" duration="320" />
   <frame tileid="1875" duration="320" />
   <frame tileid="1876" duration="320" />
   <frame tileid="1877" duration="320" />
  </animation>
 </tile>
 <tile id="1879">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1879" duration="320" />
   <frame tileid="1880" duration="320" />
   <frame tileid="1881" duration="320" />
   <frame tileid="1882" duration="320" />
  </animation>
 </tile>
 <tile id="1885">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1885" duration="320" />
   <frame tileid="1886" duration="320" />
   <frame tileid="1887" duration="320" />
   <frame tileid="1888" duration="320" />
  </animation>
 </tile>
 <tile id="1890">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1890" duration="320" />
   <frame tileid="1891" duration="320" />
   <frame tileid="1892" duration="320" />
   <frame tileid="1893" duration="320" />
  </animation>
 </tile>
 <tile id="1894">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1894" duration="320" />
   <frame tileid="1895" duration="320" />
   <frame tileid="1896" duration="320" />
   <frame tileid="1897" duration="320" />
  </animation>
 </tile>
 <tile id="1898">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1898" duration="320" />
   <frame tileid="1899" duration="320" />
   <frame tileid="1900" duration="320" />
   <frame tileid="1901" duration="320" />
  </animation>
 </tile>
 <tile id="1902">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1902" duration="320" />
   <frame tileid="1903" duration="320" />
   <frame tileid="1904" duration="320" />
   <frame tileid="1905" duration="320" />
  </animation>
 </tile>
 <tile id="1907">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1907" duration="320" />
   <frame tileid="1908" duration="320" />
   <frame tileid="1909" duration="320" />
   <frame tileid="1910" duration="320" />
  </animation>
 </tile>
 <tile id="1920">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1920" duration="320" />
   <frame tileid="1921" duration="320" />
   <frame tileid="1922" duration="320" />
   <frame tileid="1923" duration="320" />
  </animation>
 </tile>
 <tile id="1925">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1925" duration="320" />
   <frame tileid="1926" duration="320" />
   <frame tileid="1927" duration="320" />
   <frame tileid="1928" duration="320" />
  </animation>
 </tile>
 <tile id="1929">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1929" duration="320" />
   <frame tileid="1930" duration="320" />
   <frame tileid="1931" duration="320" />
   <frame tileid="1932" duration="320" />
  </animation>
 </tile>
 <tile id="1933">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1933" duration="320" />
   <frame tileid="1934" duration="320" />
   <frame tileid="1935" duration="320" />
   <frame tileid="1936" duration="320" />
  </animation>
 </tile>
 <tile id="1937">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1937" duration="320" />
   <frame tileid="1938" duration="320" />
   <frame tileid="1939" duration="320" />
   <frame tileid="1940" duration="320" />
  </animation>
 </tile>
 <tile id="1941">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1941" duration="320" />
   <frame tileid="1942" duration="320" />
   <frame tileid="1943" duration="320" />
   <frame tileid="1944" duration="320" />
  </animation>
 </tile>
 <tile id="1945">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1945" duration="320" />
   <frame tileid="1946" duration="320" />
   <frame tileid="1947" duration="320" />
   <frame tileid="1948" duration="320" />
  </animation>
 </tile>
 <tile id="1950">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1950" duration="320" />
   <frame tileid="1951" duration="320" />
   <frame tileid="1952" duration="320" />
   <frame tileid="1953" duration="320" />
  </animation>
 </tile>
 <tile id="1956">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1956" duration="320" />
   <frame tileid="1957" duration="320" />
   <frame tileid="1958" duration="320" />
   <frame tileid="1959" duration="320" />
  </animation>
 </tile>
 <tile id="1961">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1961" duration="320" />
   <frame tileid="1962" duration="320" />
   <frame tileid="1963" duration="320" />
   <frame tileid="1964" duration="320" />
  </animation>
 </tile>
 <tile id="1966">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1966" duration="320" />
   <frame tileid="1967" duration="320" />
   <frame tileid="1968" duration="320" />
   <frame tileid="1969" duration="320" />
  </animation>
 </tile>
 <tile id="1970">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1970" duration="320" />
   <frame tileid="1971" duration="320" />
   <frame tileid="1972" duration="320" />
   <frame tileid="1973" duration="320" />
  </animation>
 </tile>
 <tile id="1982">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1982" duration="320" />
   <frame tileid="1983" duration="320" />
   <frame tileid="1984" duration="320" />
   <frame tileid="1985" duration="320" />
  </animation>
 </tile>
 <tile id="1987">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1987" duration="320" />
   <frame tileid="1988" duration="320" />
   <frame tileid="1989" duration="320" />
   <frame tileid="1990" duration="320" />
  </animation>
 </tile>
 <tile id="1992">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1992" duration="320" />
   <frame tileid="1993" duration="320" />
   <frame tileid="1994" duration="320" />
   <frame tileid="1995" duration="320" />
  </animation>
 </tile>
 <tile id="1996">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="1996" duration="320" />
   <frame tileid="1997" duration="320" />
   <frame tileid="1998" duration="320" />
   <frame tileid="1999" duration="320" />
  </animation>
 </tile>
 <tile id="2000">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2000" duration="320" />
   <frame tileid="2001" duration="320" />
   <frame tileid="2002" duration="320" />
   <frame tileid="2003" duration="320" />
  </animation>
 </tile>
 <tile id="2005">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2005" duration="320" />
   <frame tileid="2006" duration="320" />
   <frame tileid="2007" duration="320" />
   <frame tileid="2008" duration="320" />
  </animation>
 </tile>
 <tile id="2017">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2017" duration="320" />
   <frame tileid="2018" duration="320" />
   <frame tileid="2019" duration="320" />
   <frame tileid="2020" duration="320" />
  </animation>
 </tile>
 <tile id="2022">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2022" duration="320" />
   <frame tileid="2023" duration="320" />
   <frame tileid="2024" duration="320" />
   <frame tileid="2025" duration="320" />
  </animation>
 </tile>
 <tile id="2027">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2027" duration="320" />
   <frame tileid="2028" duration="320" />
   <frame tileid="2029" duration="320" />
   <frame tileid="2030" duration="320" />
  </animation>
 </tile>
 <tile id="2039">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2039" duration="320" />
   <frame tileid="2040" duration="320" />
   <frame tileid="2041" duration="320" />
   <frame tileid="2042" duration="320" />
  </animation>
 </tile>
 <tile id="2044">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2044" duration="320" />
   <frame tileid="2045" duration="320" />
   <frame tileid="2046" duration="320" />
   <frame tileid="2047" duration="320" />
  </animation>
 </tile>
 <tile id="2057">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2057" duration="320" />
   <frame tileid="2058" duration="320" />
   <frame tileid="2059" duration="320" />
   <frame tileid="2060" duration="320" />
  </animation>
 </tile>
 <tile id="2064">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2064" duration="320" />
   <frame tileid="2065" duration="320" />
   <frame tileid="2066" duration="320" />
   <frame tileid="2067" duration="320" />
  </animation>
 </tile>
 <tile id="2069">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2069" duration="320" />
   <frame tileid="2070" duration="320" />
   <frame tileid="2071" duration="320" />
   <frame tileid="2072" duration="320" />
  </animation>
 </tile>
 <tile id="2073">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2073" duration="320" />
   <frame tileid="2074" duration="320" />
   <frame tileid="2075" duration="320" />
   <frame tileid="2076" duration="320" />
  </animation>
 </tile>
 <tile id="2094">
  <properties>
   <property name="water" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="2094" duration="320" />
   <frame tileid="2095" duration="320" />
   <frame tileid="2096" duration="320" />
   <frame tileid="2097" duration="320" />
  </animation>
 </tile>
 <tile id="2131">
  <animation>
   <frame tileid="2131" duration="400" />
   <frame tileid="2132" duration="400" />
   <frame tileid="2133" duration="400" />
   <frame tileid="2134" duration="400" />
  </animation>
 </tile>
 <tile id="2135">
  <animation>
   <frame tileid="2135" duration="400" />
   <frame tileid="2136" duration="400" />
   <frame tileid="2137" duration="400" />
   <frame tileid="2138" duration="400" />
  </animation>
 </tile>
 <tile id="2139">
  <animation>
   <frame tileid="2139" duration="400" />
   <frame tileid="2140" duration="400" />
   <frame tileid="2141" duration="400" />
   <frame tileid="2142" duration="400" />
  </animation>
 </tile>
 <tile id="2143">
  <animation>
   <frame tileid="2143" duration="400" />
   <frame tileid="2144" duration="400" />
   <frame tileid="2145" duration="400" />
   <frame tileid="2146" duration="400" />
  </animation>
 </tile>
 <tile id="2147">
  <animation>
   <frame tileid="2147" duration="400" />
   <frame tileid="2148" duration="400" />
   <frame tileid="2149" duration="400" />
   <frame tileid="2150" duration="400" />
  </animation>
 </tile>
 <tile id="2151">
  <animation>
   <frame tileid="2151" duration="400" />
   <frame tileid="2152" duration="400" />
   <frame tileid="2153" duration="400" />
   <frame tileid="2154" duration="400" />
  </animation>
 </tile>
 <tile id="2158">
  <animation>
   <frame tileid="2158" duration="400" />
   <frame tileid="2159" duration="400" />
   <frame tileid="2160" duration="400" />
   <frame tileid="2161" duration="400" />
  </animation>
 </tile>
 <tile id="2162">
  <animation>
   <frame tileid="2162" duration="400" />
   <frame tileid="2163" duration="400" />
   <frame tileid="2164" duration="400" />
   <frame tileid="2165" duration="400" />
  </animation>
 </tile>
 <tile id="2166">
  <animation>
   <frame tileid="2166" duration="400" />
   <frame tileid="2167" duration="400" />
   <frame tileid="2168" duration="400" />
   <frame tileid="2169" duration="400" />
  </animation>
 </tile>
 <tile id="2172">
  <animation>
   <frame tileid="2172" duration="400" />
   <frame tileid="2173" duration="400" />
   <frame tileid="2174" duration="400" />
   <frame tileid="2175" duration="400" />
  </animation>
 </tile>
 <tile id="2176">
  <animation>
   <frame tileid="2176" duration="400" />
   <frame tileid="2177" duration="400" />
   <frame tileid="2178" duration="400" />
   <frame tileid="2179" duration="400" />
  </animation>
 </tile>
 <tile id="2180">
  <animation>
   <frame tileid="2180" duration="400" />
   <frame tileid="2181" duration="400" />
   <frame tileid="2182" duration="400" />
   <frame tileid="2183" duration="400" />
  </animation>
 </tile>
 <tile id="2187">
  <animation>
   <frame tileid="2187" duration="400" />
   <frame tileid="2188" duration="400" />
   <frame tileid="2189" duration="400" />
   <frame tileid="2190" duration="400" />
  </animation>
 </tile>
 <tile id="2191">
  <animation>
   <frame tileid="2191" duration="400" />
   <frame tileid="2192" duration="400" />
   <frame tileid="2193" duration="400" />
   <frame tileid="2194" duration="400" />
  </animation>
 </tile>
 <tile id="2195">
  <animation>
   <frame tileid="2195" duration="400" />
   <frame tileid="2196" duration="400" />
   <frame tileid="2197" duration="400" />
   <frame tileid="2198" duration="400" />
  </animation>
 </tile>
 <tile id="2201">
  <animation>
   <frame tileid="2201" duration="400" />
   <frame tileid="2202" duration="400" />
   <frame tileid="2203" duration="400" />
   <frame tileid="2204" duration="400" />
  </animation>
 </tile>
 <tile id="2205">
  <animation>
   <frame tileid="2205" duration="400" />
   <frame tileid="2206" duration="400" />
   <frame tileid="2207" duration="400" />
   <frame tileid="2208" duration="400" />
  </animation>
 </tile>
 <tile id="2209">
  <animation>
   <frame tileid="2209" duration="400" />
   <frame tileid="2210" duration="400" />
   <frame tileid="2211" duration="400" />
   <frame tileid="2212" duration="400" />
  </animation>
 </tile>
 <tile id="2213">
  <animation>
   <frame tileid="2213" duration="400" />
   <frame tileid="2214" duration="400" />
   <frame tileid="2215" duration="400" />
   <frame tileid="2216" duration="400" />
  </animation>
 </tile>
 <tile id="2217">
  <animation>
   <frame tileid="2217" duration="400" />
   <frame tileid="2218" duration="400" />
   <frame tileid="2219" duration="400" />
   <frame tileid="2220" duration="400" />
  </animation>
 </tile>
 <tile id="2221">
  <animation>
   <frame tileid="2221" duration="400" />
   <frame tileid="2222" duration="400" />
   <frame tileid="2223" duration="400" />
   <frame tileid="2224" duration="400" />
  </animation>
 </tile>
 <tile id="2225">
  <animation>
   <frame tileid="2225" duration="400" />
   <frame tileid="2226" duration="400" />
   <frame tileid="2227" duration="400" />
   <frame tileid="2228" duration="400" />
  </animation>
 </tile>
 <tile id="2229">
  <animation>
   <frame tileid="2229" duration="400" />
   <frame tileid="2230" duration="400" />
   <frame tileid="2231" duration="400" />
   <frame tileid="2232" duration="400" />
  </animation>
 </tile>
 <tile id="2233">
  <animation>
   <frame tileid="2233" duration="400" />
   <frame tileid="2234" duration="400" />
   <frame tileid="2235" duration="400" />
   <frame tileid="2236" duration="400" />
  </animation>
 </tile>
 <tile id="2238">
  <animation>
   <frame tileid="2238" duration="400" />
   <frame tileid="2239" duration="400" />
   <frame tileid="2240" duration="400" />
   <frame tileid="2241" duration="400" />
  </animation>
 </tile>
 <tile id="2242">
  <animation>
   <frame tileid="2242" duration="400" />
   <frame tileid="2243" duration="400" />
   <frame tileid="2244" duration="400" />
   <frame tileid="2245" duration="400" />
  </animation>
 </tile>
 <tile id="2246">
  <animation>
   <frame tileid="2246" duration="400" />
   <frame tileid="2247" duration="400" />
   <frame tileid="2248" duration="400" />
   <frame tileid="2249" duration="400" />
  </animation>
 </tile>
 <tile id="2250">
  <animation>
   <frame tileid="2250" duration="400" />
   <frame tileid="2251" duration="400" />
   <frame tileid="2252" duration="400" />
   <frame tileid="2253" duration="400" />
  </animation>
 </tile>
 <tile id="2254">
  <animation>
   <frame tileid="2254" duration="400" />
   <frame tileid="2255" duration="400" />
   <frame tileid="2256" duration="400" />
   <frame tileid="2257" duration="400" />
  </animation>
 </tile>
 <tile id="2258">
  <animation>
   <frame tileid="2258" duration="400" />
   <frame tileid="2259" duration="400" />
   <frame tileid="2260" duration="400" />
   <frame tileid="2261" duration="400" />
  </animation>
 </tile>
 <tile id="2262">
  <animation>
   <frame tileid="2262" duration="400" />
   <frame tileid="2263" duration="400" />
   <frame tileid="2264" duration="400" />
   <frame tileid="2265" duration="400" />
  </animation>
 </tile>
 <tile id="2267">
  <animation>
   <frame tileid="2267" duration="400" />
   <frame tileid="2268" duration="400" />
   <frame tileid="2269" duration="400" />
   <frame tileid="2270" duration="400" />
  </animation>
 </tile>
 <tile id="2280">
  <animation>
   <frame tileid="2280" duration="300" />
   <frame tileid="2281" duration="300" />
   <frame tileid="2282" duration="300" />
   <frame tileid="2283" duration="300" />
  </animation>
 </tile>
 <tile id="2284">
  <properties>
   <property name="overlay" type="int" value="2280" />
  </properties>
  <animation>
   <frame tileid="2284" duration="300" />
   <frame tileid="2285" duration="300" />
   <frame tileid="2286" duration="300" />
   <frame tileid="2287" duration="300" />
  </animation>
 </tile>
 <tile id="2288">
  <animation>
   <frame tileid="2288" duration="300" />
   <frame tileid="2289" duration="300" />
   <frame tileid="2290" duration="300" />
   <frame tileid="2291" duration="300" />
  </animation>
 </tile>
 <tile id="2292">
  <properties>
   <property name="overlay" type="int" value="2288" />
  </properties>
  <animation>
   <frame tileid="2292" duration="300" />
   <frame tileid="2293" duration="300" />
   <frame tileid="2294" duration="300" />
   <frame tileid="2295" duration="300" />
  </animation>
 </tile>
 <tile id="2296">
  <animation>
   <frame tileid="2296" duration="300" />
   <frame tileid="2297" duration="300" />
   <frame tileid="2298" duration="300" />
   <frame tileid="2299" duration="300" />
  </animation>
 </tile>
 <tile id="2300">
  <properties>
   <property name="overlay" type="int" value="2296" />
  </properties>
  <animation>
   <frame tileid="2300" duration="300" />
   <frame tileid="2301" duration="300" />
   <frame tileid="2302" duration="300" />
   <frame tileid="2303" duration="300" />
  </animation>
 </tile>
 <tile id="2304">
  <animation>
   <frame tileid="2304" duration="300" />
   <frame tileid="2305" duration="300" />
   <frame tileid="2306" duration="300" />
   <frame tileid="2307" duration="300" />
  </animation>
 </tile>
 <tile id="2308">
  <properties>
   <property name="overlay" type="int" value="2304" />
  </properties>
  <animation>
   <frame tileid="2308" duration="300" />
   <frame tileid="2309" duration="300" />
   <frame tileid="2310" duration="300" />
   <frame tileid="2311" duration="300" />
  </animation>
 </tile>
 <tile id="2312">
  <animation>
   <frame tileid="2312" duration="300" />
   <frame tileid="2313" duration="300" />
   <frame tileid="2314" duration="300" />
   <frame tileid="2315" duration="300" />
  </animation>
 </tile>
 <tile id="2316">
  <properties>
   <property name="overlay" type="int" value="2312" />
  </properties>
  <animation>
   <frame tileid="2316" duration="300" />
   <frame tileid="2317" duration="300" />
   <frame tileid="2318" duration="300" />
   <frame tileid="2319" duration="300" />
  </animation>
 </tile>
 <tile id="2320">
  <animation>
   <frame tileid="2320" duration="300" />
   <frame tileid="2321" duration="300" />
   <frame tileid="2322" duration="300" />
   <frame tileid="2323" duration="300" />
  </animation>
 </tile>
 <tile id="2324">
  <properties>
   <property name="overlay" type="int" value="2320" />
  </properties>
  <animation>
   <frame tileid="2324" duration="300" />
   <frame tileid="2325" duration="300" />
   <frame tileid="2326" duration="300" />
   <frame tileid="2327" duration="300" />
  </animation>
 </tile>
 <tile id="2328">
  <properties>
   <property name="overlay" type="int" value="2304" />
  </properties>
  <animation>
   <frame tileid="2328" duration="300" />
   <frame tileid="2329" duration="300" />
   <frame tileid="2330" duration="300" />
   <frame tileid="2331" duration="300" />
  </animation>
 </tile>
 <tile id="2332">
  <properties>
   <property name="overlay" type="int" value="2296" />
  </properties>
  <animation>
   <frame tileid="2332" duration="300" />
   <frame tileid="2333" duration="300" />
   <frame tileid="2334" duration="300" />
   <frame tileid="2335" duration="300" />
  </animation>
 </tile>
 <tile id="2336">
  <properties>
   <property name="overlay" type="int" value="2288" />
  </properties>
  <animation>
   <frame tileid="2336" duration="300" />
   <frame tileid="2337" duration="300" />
   <frame tileid="2338" duration="300" />
   <frame tileid="2339" duration="300" />
  </animation>
 </tile>
 <tile id="2340">
  <animation>
   <frame tileid="2340" duration="300" />
   <frame tileid="2341" duration="300" />
   <frame tileid="2342" duration="300" />
   <frame tileid="2343" duration="300" />
  </animation>
 </tile>
 <tile id="2344">
  <properties>
   <property name="overlay" type="int" value="2340" />
  </properties>
  <animation>
   <frame tileid="2344" duration="300" />
   <frame tileid="2345" duration="300" />
   <frame tileid="2346" duration="300" />
   <frame tileid="2347" duration="300" />
  </animation>
 </tile>
 <tile id="2348">
  <properties>
   <property name="overlay" type="int" value="2280" />
  </properties>
  <animation>
   <frame tileid="2348" duration="300" />
   <frame tileid="2349" duration="300" />
   <frame tileid="2350" duration="300" />
   <frame tileid="2351" duration="300" />
  </animation>
 </tile>
 <tile id="2352">
  <animation>
   <frame tileid="2352" duration="300" />
   <frame tileid="2353" duration="300" />
   <frame tileid="2354" duration="300" />
   <frame tileid="2355" duration="300" />
  </animation>
 </tile>
 <tile id="2356">
  <properties>
   <property name="overlay" type="int" value="2352" />
  </properties>
  <animation>
   <frame tileid="2356" duration="300" />
   <frame tileid="2357" duration="300" />
   <frame tileid="2358" duration="300" />
   <frame tileid="2359" duration="300" />
  </animation>
 </tile>
 <tile id="2360">
  <animation>
   <frame tileid="2360" duration="300" />
   <frame tileid="2361" duration="300" />
   <frame tileid="2362" duration="300" />
   <frame tileid="2363" duration="300" />
  </animation>
 </tile>
 <tile id="2364">
  <properties>
   <property name="overlay" type="int" value="2360" />
  </properties>
  <animation>
   <frame tileid="2364" duration="300" />
   <frame tileid="2365" duration="300" />
   <frame tileid="2366" duration="300" />
   <frame tileid="2367" duration="300" />
  </animation>
 </tile>
 <tile id="2368">
  <animation>
   <frame tileid="2368" duration="300" />
   <frame tileid="2369" duration="300" />
   <frame tileid="2370" duration="300" />
   <frame tileid="2371" duration="300" />
  </animation>
 </tile>
 <tile id="2372">
  <properties>
   <property name="overlay" type="int" value="2368" />
  </properties>
  <animation>
   <frame tileid="2372" duration="300" />
   <frame tileid="2373" duration="300" />
   <frame tileid="2374" duration="300" />
   <frame tileid="2375" duration="300" />
  </animation>
 </tile>
 <tile id="2376">
  <animation>
   <frame tileid="2376" duration="300" />
   <frame tileid="2377" duration="300" />
   <frame tileid="2378" duration="300" />
   <frame tileid="2379" duration="300" />
  </animation>
 </tile>
 <tile id="2380">
  <properties>
   <property name="overlay" type="int" value="2376" />
  </properties>
  <animation>
   <frame tileid="2380" duration="300" />
   <frame tileid="2381" duration="300" />
   <frame tileid="2382" duration="300" />
   <frame tileid="2383" duration="300" />
  </animation>
 </tile>
 <tile id="2384">
  <animation>
   <frame tileid="2384" duration="300" />
   <frame tileid="2385" duration="300" />
   <frame tileid="2386" duration="300" />
   <frame tileid="2387" duration="300" />
  </animation>
 </tile>
 <tile id="2388">
  <properties>
   <property name="overlay" type="int" value="2384" />
  </properties>
  <animation>
   <frame tileid="2388" duration="300" />
   <frame tileid="2389" duration="300" />
   <frame tileid="2390" duration="300" />
   <frame tileid="2391" duration="300" />
  </animation>
 </tile>
 <tile id="2392">
  <animation>
   <frame tileid="2392" duration="300" />
   <frame tileid="2393" duration="300" />
   <frame tileid="2394" duration="300" />
   <frame tileid="2395" duration="300" />
  </animation>
 </tile>
 <tile id="2396">
  <properties>
   <property name="overlay" type="int" value="2392" />
  </properties>
  <animation>
   <frame tileid="2396" duration="300" />
   <frame tileid="2397" duration="300" />
   <frame tileid="2398" duration="300" />
   <frame tileid="2399" duration="300" />
  </animation>
 </tile>
</tileset>
