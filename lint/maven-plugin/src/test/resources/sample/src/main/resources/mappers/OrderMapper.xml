<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
<mapper namespace="shop.OrderMapper">
  <select id="totals" resultType="map">
    SELECT c.name, o.total FROM shop.customer c JOIN shop.orders o ON c.id = o.customer_id
    <where>
      <if test="least != null">AND o.total &gt;= #{least}</if>
    </where>
  </select>
</mapper>
