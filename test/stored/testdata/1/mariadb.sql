/*M!999999\- enable the sandbox mode */ 
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_attempts` (
  `queue_id` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  `number` int(11) NOT NULL,
  `kind` varchar(32) DEFAULT NULL,
  `counted` tinyint(4) NOT NULL DEFAULT 0,
  `started_ms` bigint(20) NOT NULL DEFAULT 0,
  `duration_ms` bigint(20) NOT NULL DEFAULT 0,
  `status_code` int(11) DEFAULT NULL,
  `error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `response` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  PRIMARY KEY (`queue_id`,`holder`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_attempts` VALUES (1,284284148254768,3337876862236386,1,'regular',1,1798260798099,1,200,NULL,NULL);
INSERT INTO `wp_webhook_attempts` VALUES (2,761829758580643,4345614294786359,1,'regular',1,1798260798264,0,410,NULL,NULL);
INSERT INTO `wp_webhook_attempts` VALUES (4,2554063425740491,792383075090732,1,'regular',1,1798260798315,0,500,NULL,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_consumers` (
  `id` bigint(20) NOT NULL DEFAULT 0,
  `host` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `version` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `concurrency` bigint(20) NOT NULL DEFAULT 0,
  `in_flight` bigint(20) NOT NULL DEFAULT 0,
  `started_ms` bigint(20) NOT NULL DEFAULT 0,
  `live_until` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_destinations` (
  `id` bigint(20) NOT NULL DEFAULT 0,
  `name` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `down_since` bigint(20) NOT NULL DEFAULT 0,
  `failing_since` bigint(20) NOT NULL DEFAULT 0,
  `strikes` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `setbacks` bigint(20) NOT NULL DEFAULT 0,
  `last_error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `visit_at` bigint(20) NOT NULL DEFAULT 0,
  `probe_id` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `hookqueue_visit` (`visit_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_destinations` VALUES (1,'http://127.0.0.1:17361',0,1798260798316,'null',0,'HTTP 500',0,0);
INSERT INTO `wp_webhook_destinations` VALUES (5725923873052741598,'http://127.0.0.1:13108',0,1798260798266,'null',0,'HTTP 410',0,0);
INSERT INTO `wp_webhook_destinations` VALUES (6078636929704573442,'http://127.0.0.1:26174',0,0,NULL,0,NULL,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_endpoints` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `url` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `description` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `event_types` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `filter` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `credentials` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `max_concurrency` bigint(20) NOT NULL DEFAULT 0,
  `rate_limit` double NOT NULL DEFAULT 0,
  `next_slot_us` bigint(20) NOT NULL DEFAULT 0,
  `status` varchar(32) NOT NULL,
  `disabled_reason` varchar(32) DEFAULT NULL,
  `resumed_ms` bigint(20) NOT NULL DEFAULT 0,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_endpoints` VALUES (1,'http://127.0.0.1:17361','CRM','post.*','{\"kind\":\"page\"}','sealed:1:GMWTUMxVeoqnmsJvFp/iDArm9zX5i+y2TsH/hRSpo5og95okIVL2KzdBlpDu5bxUBWeV7vmCCYyUCI82Y4MZrrLD6GEvqiHG1lpDM8MRfVfTRHmsVkffu6r33gtrKG/TAiU5WwZtz+fc2QIl9bxCeSZyCiGk3oSg/8jN',5,50.5,1798260798331801,'paused',NULL,0,1798260798287);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_events` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `payload` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`payload`)),
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `status` varchar(32) NOT NULL DEFAULT 'pending',
  `reason` varchar(32) DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT current_timestamp(),
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `fingerprint` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_event_key` (`idempotency_key`),
  KEY `hookqueue_event_status` (`status`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_events` VALUES (1,'post.published','{\"kind\":\"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-26 04:53:18',NULL,0,3074669826496315);
INSERT INTO `wp_webhook_events` VALUES (2,'post.updated','{\"kind\":\"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-26 04:53:18',NULL,0,762121774971127);
INSERT INTO `wp_webhook_events` VALUES (3,'nobody.listens','{\"kind\":\"page\"}','post-7',NULL,'no_subscribers',NULL,'2026-12-26 04:53:18',NULL,0,2313850758953208);
INSERT INTO `wp_webhook_events` VALUES (4,'post.trashed','{\"kind\": \"page\"}','post-7',NULL,'pending',NULL,'2026-12-26 04:53:18',NULL,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_keys` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) NOT NULL,
  `token_hash` char(64) NOT NULL,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_token` (`token_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_keys` VALUES (1,'shop','publish','6c40c08271587fb7ece1ae043f62d9000757bac86532a27804c66d63716ccaea',1798260798284);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_queue` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `url` varchar(2048) NOT NULL,
  `payload` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`payload`)),
  `status` enum('pending','processing','failed','completed') DEFAULT 'pending',
  `attempts` tinyint(4) DEFAULT 0,
  `next_attempt_at` datetime DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT current_timestamp(),
  `reason` varchar(32) DEFAULT NULL,
  `headers` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `endpoint_id` bigint(20) DEFAULT NULL,
  `event_id` bigint(20) DEFAULT NULL,
  `event_type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `fingerprint` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  `url_sum` bigint(20) NOT NULL DEFAULT 0,
  `destination` bigint(20) NOT NULL DEFAULT 0,
  `line` bigint(20) NOT NULL DEFAULT 0,
  `parked` tinyint(4) NOT NULL DEFAULT 0,
  `ticket` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `lease_until` bigint(20) NOT NULL DEFAULT 0,
  `planned_at` datetime(6) NOT NULL DEFAULT '1970-01-01 00:00:00.000000',
  `in_broker` tinyint(4) NOT NULL DEFAULT 0,
  `not_before` bigint(20) NOT NULL DEFAULT 0,
  `resume_at` bigint(20) NOT NULL DEFAULT 0,
  `due_since` bigint(20) NOT NULL DEFAULT 0,
  `payload_size` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_key` (`idempotency_key`),
  KEY `hookqueue_due` (`status`,`parked`,`destination`,`next_attempt_at`),
  KEY `hookqueue_line` (`ordering_key`,`line`,`parked`),
  KEY `hookqueue_status` (`status`,`created_at`),
  KEY `hookqueue_created` (`created_at`),
  KEY `hookqueue_endpoint` (`endpoint_id`,`created_at`),
  KEY `hookqueue_event` (`event_id`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_queue` VALUES (1,'http://127.0.0.1:26174','{\"z\": 1.10, \"a\": \"café 😀\", \"big\": 12345678901234567890123}','completed',1,NULL,'2026-12-26 04:53:18',NULL,'{\"X-Row\":\"1\"}',NULL,'first',NULL,NULL,NULL,NULL,465403333581602511,3337876862236386,0,0,0,0,0,0,0,'2026-12-26 04:53:18.000000',0,0,0,1798260798091,62);
INSERT INTO `wp_webhook_queue` VALUES (2,'http://127.0.0.1:13108','{\"user_id\": 42}','failed',1,NULL,'2026-12-26 04:53:18','gone',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,4345614294786359,0,0,0,0,0,0,0,'1970-01-01 00:00:00.000000',0,0,0,1798260798258,15);
INSERT INTO `wp_webhook_queue` VALUES (3,'https://receiver.invalid/','3','pending',0,'2099-01-01 00:00:00','2026-12-26 04:53:18',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,50628392515817,0,5920635891272195124,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1);
INSERT INTO `wp_webhook_queue` VALUES (4,'http://127.0.0.1:17361','{\"kind\":\"page\"}','pending',1,'2026-12-26 05:53:19','2026-12-26 04:53:18',NULL,NULL,'post-7',NULL,1,1,'post.published',NULL,0,792383075090732,729855487,1,1,0,2554063425740491,0,0,'2026-12-26 05:53:19.000000',0,1798260798318,0,1798260798297,15);
INSERT INTO `wp_webhook_queue` VALUES (5,'http://127.0.0.1:17361','{\"kind\":\"page\"}','pending',0,'2026-12-26 04:53:18','2026-12-26 04:53:18',NULL,NULL,'post-7',NULL,1,2,'post.updated',NULL,0,553412134203894,729855487,1,1,1,0,0,0,'2026-12-26 04:53:18.000000',0,0,0,1798260798311,15);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_settings` (
  `name` varchar(32) NOT NULL,
  `value` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_settings` VALUES ('signing_secret','sealed:1:9T4suFEF7XNn9jo5mmyFqILpYDY85YipCCipWoWPSme5A5VEQX47SpgkRvU21XnptKZ1GmBgR8Rcq7z5JeqqCTtZBEFN3KaWE32RlTVt');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_stats` (
  `minute_ms` bigint(20) NOT NULL DEFAULT 0,
  `delivered` bigint(20) NOT NULL DEFAULT 0,
  `failed` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`minute_ms`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_stats` VALUES (1798260780000,1,2);
