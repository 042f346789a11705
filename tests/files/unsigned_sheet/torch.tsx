<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="torch" tilewidth="16" tileheight="24" spacing="0" margin="0" tilecount="2" columns="2">
 <image source="torch.png" width="32" height="24" />
 <tile id="0">
  <animation>
   <frame tileid="0" duration="33" />
   <frame tileid="1" duration="34" />
  </animation>
 </tile>
</tileset>
