<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="scenery" tilewidth="118" tileheight="97" columns="0" tilecount="76">
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak.png" width="64" height="65" />
  <objectgroup draworder="index">
   <object id="1" x="25" y="58" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-broad.png" width="68" height="69" />
  <objectgroup draworder="index">
   <object id="1" x="26" y="62" width="16" height="7" />
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-dark.png" width="64" height="67" />
  <objectgroup draworder="index">
   <object id="1" x="24" y="60" width="15" height="7" />
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/elm.png" width="60" height="63" />
  <objectgroup draworder="index">
   <object id="1" x="23" y="56" width="13" height="7" />
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-ancient.png" width="112" height="97" />
  <objectgroup draworder="index">
   <object id="1" x="44" y="90" width="24" height="7" />
  </objectgroup>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/apple.png" width="44" height="50" />
  <objectgroup draworder="index">
   <object id="1" x="17" y="43" width="10" height="7" />
  </objectgroup>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cherry.png" width="56" height="59" />
  <objectgroup draworder="index">
   <object id="1" x="21" y="52" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/maple.png" width="58" height="58" />
  <objectgroup draworder="index">
   <object id="1" x="22" y="51" width="13" height="7" />
  </objectgroup>
 </tile>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/birch.png" width="46" height="59" />
  <objectgroup draworder="index">
   <object id="1" x="18" y="52" width="9" height="7" />
  </objectgroup>
 </tile>
 <tile id="9">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/aspen.png" width="40" height="58" />
  <objectgroup draworder="index">
   <object id="1" x="15" y="51" width="9" height="7" />
  </objectgroup>
 </tile>
 <tile id="10">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/willow.png" width="74" height="77" />
  <objectgroup draworder="index">
   <object id="1" x="30" y="70" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="11">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pine.png" width="46" height="67" />
  <objectgroup draworder="index">
   <object id="1" x="18" y="61" width="9" height="6" />
  </objectgroup>
 </tile>
 <tile id="12">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pine-tall.png" width="54" height="82" />
  <objectgroup draworder="index">
   <object id="1" x="22" y="76" width="9" height="6" />
  </objectgroup>
 </tile>
 <tile id="13">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pine-small.png" width="32" height="46" />
  <objectgroup draworder="index">
   <object id="1" x="11" y="40" width="9" height="6" />
  </objectgroup>
 </tile>
 <tile id="14">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush.png" width="31" height="22" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="16" width="20" height="6" />
  </objectgroup>
 </tile>
 <tile id="15">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/fern.png" width="21" height="14" />
 </tile>
 <tile id="16">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/fern-small.png" width="15" height="9" />
 </tile>
 <tile id="17">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/thicket.png" width="42" height="30" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="24" width="32" height="6" />
  </objectgroup>
 </tile>
 <tile id="18">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-dark.png" width="33" height="24" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="18" width="24" height="6" />
  </objectgroup>
 </tile>
 <tile id="19">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-rose.png" width="24" height="19" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="13" width="16" height="6" />
  </objectgroup>
 </tile>
 <tile id="20">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-blue.png" width="26" height="20" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="14" width="18" height="6" />
  </objectgroup>
 </tile>
 <tile id="21">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-berry.png" width="22" height="17" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="11" width="14" height="6" />
  </objectgroup>
 </tile>
 <tile id="22">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-tile.png" width="118" height="84" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="44" width="108" height="40" />
  </objectgroup>
 </tile>
 <tile id="23">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-thatch.png" width="100" height="80" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="40" width="90" height="40" />
  </objectgroup>
 </tile>
 <tile id="24">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-slate.png" width="80" height="76" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="36" width="70" height="40" />
  </objectgroup>
 </tile>
 <tile id="25">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/well.png" width="32" height="44" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="31" width="24" height="13" />
  </objectgroup>
 </tile>
 <tile id="26">
  <image source="scenery/shelter.png" width="78" height="68" />
 </tile>
 <tile id="27">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/barrel.png" width="12" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="28">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/crate.png" width="13" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="6" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="29">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/apples.png" width="13" height="11" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="5" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="30">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/sack.png" width="10" height="10" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="5" width="8" height="5" />
  </objectgroup>
 </tile>
 <tile id="31">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/sign.png" width="17" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="11" width="6" height="4" />
  </objectgroup>
 </tile>
 <tile id="32">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bench.png" width="22" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="22" height="6" />
  </objectgroup>
 </tile>
 <tile id="33">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/stump.png" width="14" height="11" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="5" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="34">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/pot.png" width="9" height="10" />
 </tile>
 <tile id="35">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/scarecrow.png" width="20" height="25" />
  <objectgroup draworder="index">
   <object id="1" x="8" y="21" width="4" height="4" />
  </objectgroup>
 </tile>
 <tile id="36">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/hive.png" width="13" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="37">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/boat.png" width="40" height="18" />
 </tile>
 <tile id="38">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/reeds.png" width="18" height="18" />
 </tile>
 <tile id="39">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/reeds-low.png" width="10" height="13" />
 </tile>
 <tile id="40">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/lamp.png" width="11" height="32" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="28" width="7" height="4" />
  </objectgroup>
 </tile>
 <tile id="41">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/torch.png" width="8" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="14" width="6" height="4" />
  </objectgroup>
 </tile>
 <tile id="42">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/rail.png" width="66" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="15" width="66" height="3" />
  </objectgroup>
 </tile>
 <tile id="43">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/fence.png" width="16" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="16" height="5" />
  </objectgroup>
 </tile>
 <tile id="44">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/shelter-post.png" width="6" height="20" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="15" width="6" height="5" />
  </objectgroup>
 </tile>
 <tile id="45">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/rock.png" width="18" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="8" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="46">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/rock-small.png" width="12" height="9" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="5" width="8" height="4" />
  </objectgroup>
 </tile>
 <tile id="47">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/rock-mossy.png" width="23" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="9" width="20" height="9" />
  </objectgroup>
 </tile>
 <tile id="48">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/boulder.png" width="31" height="24" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="11" width="30" height="13" />
  </objectgroup>
 </tile>
 <tile id="49">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/log.png" width="28" height="9" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="3" width="26" height="6" />
  </objectgroup>
 </tile>
 <tile id="50">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/woodpile.png" width="19" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="18" height="8" />
  </objectgroup>
 </tile>
 <tile id="51">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/fire-ring.png" width="27" height="16" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="4" width="24" height="12" />
  </objectgroup>
 </tile>
 <tile id="52">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/tent.png" width="48" height="33" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="19" width="40" height="14" />
  </objectgroup>
 </tile>
 <tile id="53">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/haystack.png" width="26" height="23" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="14" width="22" height="9" />
  </objectgroup>
 </tile>
 <tile id="54">
  <image source="scenery/sunflower.png" width="10" height="18" />
 </tile>
 <tile id="55">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/banner.png" width="22" height="44" />
  <objectgroup draworder="index">
   <object id="1" x="8" y="40" width="6" height="4" />
  </objectgroup>
  <animation>
   <frame tileid="55" duration="260" />
   <frame tileid="56" duration="260" />
   <frame tileid="57" duration="260" />
   <frame tileid="58" duration="260" />
  </animation>
 </tile>
 <tile id="56">
  <image source="scenery/banner-2.png" width="22" height="44" />
 </tile>
 <tile id="57">
  <image source="scenery/banner-3.png" width="22" height="44" />
 </tile>
 <tile id="58">
  <image source="scenery/banner-4.png" width="22" height="44" />
 </tile>
 <tile id="59">
  <image source="scenery/washing.png" width="48" height="26" />
  <animation>
   <frame tileid="59" duration="260" />
   <frame tileid="60" duration="260" />
   <frame tileid="61" duration="260" />
   <frame tileid="62" duration="260" />
  </animation>
 </tile>
 <tile id="60">
  <image source="scenery/washing-2.png" width="48" height="26" />
 </tile>
 <tile id="61">
  <image source="scenery/washing-3.png" width="48" height="26" />
 </tile>
 <tile id="62">
  <image source="scenery/washing-4.png" width="48" height="26" />
 </tile>
 <tile id="63">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/shrine.png" width="96" height="92" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="64" width="92" height="28" />
  </objectgroup>
  <animation>
   <frame tileid="63" duration="260" />
   <frame tileid="64" duration="260" />
   <frame tileid="65" duration="260" />
   <frame tileid="66" duration="260" />
  </animation>
 </tile>
 <tile id="64">
  <image source="scenery/shrine-2.png" width="96" height="92" />
 </tile>
 <tile id="65">
  <image source="scenery/shrine-3.png" width="96" height="92" />
 </tile>
 <tile id="66">
  <image source="scenery/shrine-4.png" width="96" height="92" />
 </tile>
 <tile id="67">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column.png" width="18" height="52" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="43" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column-broken.png" width="18" height="34" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="25" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column-stub.png" width="18" height="22" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="13" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="70">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/wall.png" width="50" height="29" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="21" width="48" height="8" />
  </objectgroup>
 </tile>
 <tile id="71">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/wall-short.png" width="34" height="33" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="25" width="32" height="8" />
  </objectgroup>
 </tile>
 <tile id="72">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/menhir.png" width="16" height="29" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="22" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="73">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/brazier.png" width="15" height="17" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="11" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="74">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/toadstool.png" width="17" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="11" width="8" height="4" />
  </objectgroup>
 </tile>
 <tile id="75">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/glowcaps.png" width="14" height="11" />
 </tile>
</tileset>
