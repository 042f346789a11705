<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="scenery" tilewidth="118" tileheight="98" columns="0" tilecount="74">
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak.png" width="62" height="67" />
  <objectgroup draworder="index">
   <object id="1" x="25" y="60" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-broad.png" width="70" height="69" />
  <objectgroup draworder="index">
   <object id="1" x="27" y="62" width="15" height="7" />
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-dark.png" width="62" height="71" />
  <objectgroup draworder="index">
   <object id="1" x="24" y="64" width="13" height="7" />
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/elm.png" width="58" height="66" />
  <objectgroup draworder="index">
   <object id="1" x="23" y="59" width="11" height="7" />
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/oak-ancient.png" width="106" height="98" />
  <objectgroup draworder="index">
   <object id="1" x="42" y="91" width="21" height="7" />
  </objectgroup>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/apple.png" width="48" height="53" />
  <objectgroup draworder="index">
   <object id="1" x="19" y="46" width="9" height="7" />
  </objectgroup>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cherry.png" width="58" height="61" />
  <objectgroup draworder="index">
   <object id="1" x="23" y="54" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/maple.png" width="58" height="61" />
  <objectgroup draworder="index">
   <object id="1" x="23" y="54" width="11" height="7" />
  </objectgroup>
 </tile>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/birch.png" width="44" height="61" />
  <objectgroup draworder="index">
   <object id="1" x="18" y="54" width="8" height="7" />
  </objectgroup>
 </tile>
 <tile id="9">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/aspen.png" width="44" height="59" />
  <objectgroup draworder="index">
   <object id="1" x="18" y="52" width="8" height="7" />
  </objectgroup>
 </tile>
 <tile id="10">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/willow.png" width="74" height="78" />
  <objectgroup draworder="index">
   <object id="1" x="30" y="71" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="11">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pine.png" width="46" height="66" />
  <objectgroup draworder="index">
   <object id="1" x="18" y="60" width="9" height="6" />
  </objectgroup>
 </tile>
 <tile id="12">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pine-tall.png" width="56" height="81" />
  <objectgroup draworder="index">
   <object id="1" x="23" y="75" width="9" height="6" />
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
  <image source="scenery/bush.png" width="31" height="21" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="15" width="20" height="6" />
  </objectgroup>
 </tile>
 <tile id="15">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-dark.png" width="32" height="25" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="19" width="24" height="6" />
  </objectgroup>
 </tile>
 <tile id="16">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-rose.png" width="23" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="3" y="12" width="16" height="6" />
  </objectgroup>
 </tile>
 <tile id="17">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-blue.png" width="28" height="20" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="14" width="18" height="6" />
  </objectgroup>
 </tile>
 <tile id="18">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bush-berry.png" width="21" height="16" />
  <objectgroup draworder="index">
   <object id="1" x="3" y="10" width="14" height="6" />
  </objectgroup>
 </tile>
 <tile id="19">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-tile.png" width="118" height="84" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="44" width="108" height="40" />
  </objectgroup>
 </tile>
 <tile id="20">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-thatch.png" width="100" height="80" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="40" width="90" height="40" />
  </objectgroup>
 </tile>
 <tile id="21">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/cottage-slate.png" width="80" height="76" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="36" width="70" height="40" />
  </objectgroup>
 </tile>
 <tile id="22">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/well.png" width="32" height="44" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="31" width="24" height="13" />
  </objectgroup>
 </tile>
 <tile id="23">
  <image source="scenery/pergola.png" width="78" height="64" />
 </tile>
 <tile id="24">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/barrel.png" width="12" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="25">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/crate.png" width="13" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="6" width="12" height="7" />
  </objectgroup>
 </tile>
 <tile id="26">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/apples.png" width="13" height="11" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="5" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="27">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/sack.png" width="10" height="10" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="5" width="8" height="5" />
  </objectgroup>
 </tile>
 <tile id="28">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/sign.png" width="17" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="5" y="11" width="6" height="4" />
  </objectgroup>
 </tile>
 <tile id="29">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/bench.png" width="22" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="22" height="6" />
  </objectgroup>
 </tile>
 <tile id="30">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/stump.png" width="14" height="11" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="5" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="31">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/pot.png" width="9" height="10" />
 </tile>
 <tile id="32">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/scarecrow.png" width="20" height="25" />
  <objectgroup draworder="index">
   <object id="1" x="8" y="21" width="4" height="4" />
  </objectgroup>
 </tile>
 <tile id="33">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/hive.png" width="13" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="34">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/boat.png" width="32" height="11" />
 </tile>
 <tile id="35">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/reeds.png" width="13" height="15" />
 </tile>
 <tile id="36">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/reeds-low.png" width="13" height="11" />
 </tile>
 <tile id="37">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/lamp.png" width="11" height="32" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="28" width="7" height="4" />
  </objectgroup>
 </tile>
 <tile id="38">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/torch.png" width="8" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="14" width="6" height="4" />
  </objectgroup>
 </tile>
 <tile id="39">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/fence.png" width="16" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="16" height="5" />
  </objectgroup>
 </tile>
 <tile id="40">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/fence-down.png" width="5" height="24" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="5" height="16" />
  </objectgroup>
 </tile>
 <tile id="41">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/fence-post.png" width="5" height="13" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="5" height="5" />
  </objectgroup>
 </tile>
 <tile id="42">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/pergola-post.png" width="6" height="30" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="25" width="6" height="5" />
  </objectgroup>
 </tile>
 <tile id="43">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/rock.png" width="18" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="8" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="44">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/rock-small.png" width="12" height="9" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="5" width="8" height="4" />
  </objectgroup>
 </tile>
 <tile id="45">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/rock-mossy.png" width="23" height="18" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="9" width="20" height="9" />
  </objectgroup>
 </tile>
 <tile id="46">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/boulder.png" width="31" height="24" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="11" width="30" height="13" />
  </objectgroup>
 </tile>
 <tile id="47">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/log.png" width="28" height="9" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="3" width="26" height="6" />
  </objectgroup>
 </tile>
 <tile id="48">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/woodpile.png" width="19" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="0" y="7" width="18" height="8" />
  </objectgroup>
 </tile>
 <tile id="49">
  <properties>
   <property name="solid" type="bool" value="true" />
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/fire-ring.png" width="27" height="16" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="4" width="24" height="12" />
  </objectgroup>
 </tile>
 <tile id="50">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/tent.png" width="48" height="33" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="19" width="40" height="14" />
  </objectgroup>
 </tile>
 <tile id="51">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/haystack.png" width="26" height="23" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="14" width="22" height="9" />
  </objectgroup>
 </tile>
 <tile id="52">
  <image source="scenery/sunflower.png" width="7" height="21" />
 </tile>
 <tile id="53">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/banner.png" width="22" height="44" />
  <objectgroup draworder="index">
   <object id="1" x="8" y="40" width="6" height="4" />
  </objectgroup>
  <animation>
   <frame tileid="53" duration="260" />
   <frame tileid="54" duration="260" />
   <frame tileid="55" duration="260" />
   <frame tileid="56" duration="260" />
  </animation>
 </tile>
 <tile id="54">
  <image source="scenery/banner-2.png" width="22" height="44" />
 </tile>
 <tile id="55">
  <image source="scenery/banner-3.png" width="22" height="44" />
 </tile>
 <tile id="56">
  <image source="scenery/banner-4.png" width="22" height="44" />
 </tile>
 <tile id="57">
  <image source="scenery/washing.png" width="48" height="26" />
  <animation>
   <frame tileid="57" duration="260" />
   <frame tileid="58" duration="260" />
   <frame tileid="59" duration="260" />
   <frame tileid="60" duration="260" />
  </animation>
 </tile>
 <tile id="58">
  <image source="scenery/washing-2.png" width="48" height="26" />
 </tile>
 <tile id="59">
  <image source="scenery/washing-3.png" width="48" height="26" />
 </tile>
 <tile id="60">
  <image source="scenery/washing-4.png" width="48" height="26" />
 </tile>
 <tile id="61">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/shrine.png" width="96" height="92" />
  <objectgroup draworder="index">
   <object id="1" x="2" y="64" width="92" height="28" />
  </objectgroup>
  <animation>
   <frame tileid="61" duration="260" />
   <frame tileid="62" duration="260" />
   <frame tileid="63" duration="260" />
   <frame tileid="64" duration="260" />
  </animation>
 </tile>
 <tile id="62">
  <image source="scenery/shrine-2.png" width="96" height="92" />
 </tile>
 <tile id="63">
  <image source="scenery/shrine-3.png" width="96" height="92" />
 </tile>
 <tile id="64">
  <image source="scenery/shrine-4.png" width="96" height="92" />
 </tile>
 <tile id="65">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column.png" width="18" height="52" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="43" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="66">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column-broken.png" width="18" height="34" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="25" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="67">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/column-stub.png" width="18" height="22" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="13" width="16" height="9" />
  </objectgroup>
 </tile>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/wall.png" width="50" height="29" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="21" width="48" height="8" />
  </objectgroup>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/wall-short.png" width="34" height="33" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="25" width="32" height="8" />
  </objectgroup>
 </tile>
 <tile id="70">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/menhir.png" width="16" height="29" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="22" width="14" height="7" />
  </objectgroup>
 </tile>
 <tile id="71">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/brazier.png" width="15" height="17" />
  <objectgroup draworder="index">
   <object id="1" x="1" y="11" width="12" height="6" />
  </objectgroup>
 </tile>
 <tile id="72">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <image source="scenery/toadstool.png" width="17" height="15" />
  <objectgroup draworder="index">
   <object id="1" x="4" y="11" width="8" height="4" />
  </objectgroup>
 </tile>
 <tile id="73">
  <properties>
   <property name="shadow" type="bool" value="false" />
  </properties>
  <image source="scenery/glowcaps.png" width="14" height="11" />
 </tile>
</tileset>
