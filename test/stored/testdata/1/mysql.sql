/*M!999999\- enable the sandbox mode */ 
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_attempts` (
  `queue_id` bigint NOT NULL DEFAULT '0',
  `holder` bigint NOT NULL DEFAULT '0',
  `nonce` bigint NOT NULL DEFAULT '0',
  `number` int NOT NULL,
  `kind` varchar(32) DEFAULT NULL,
  `counted` tinyint NOT NULL DEFAULT '0',
  `started_ms` bigint NOT NULL DEFAULT '0',
  `duration_ms` bigint NOT NULL DEFAULT '0',
  `status_code` int DEFAULT NULL,
  `error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `response` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  PRIMARY KEY (`queue_id`,`holder`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_attempts` VALUES (1,3032572618777732,1672375262956235,1,'regular',1,1798260800710,0,200,NULL,NULL);
INSERT INTO `wp_webhook_attempts` VALUES (2,1534875401844851,3716779453288218,1,'regular',1,1798260800892,0,410,NULL,NULL);
INSERT INTO `wp_webhook_attempts` VALUES (4,4128767953754402,3527365405350572,1,'regular',1,1798260801006,1,500,NULL,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_consumers` (
  `id` bigint NOT NULL DEFAULT '0',
  `host` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `version` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `concurrency` bigint NOT NULL DEFAULT '0',
  `in_flight` bigint NOT NULL DEFAULT '0',
  `started_ms` bigint NOT NULL DEFAULT '0',
  `live_until` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_destinations` (
  `id` bigint NOT NULL DEFAULT '0',
  `name` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `down_since` bigint NOT NULL DEFAULT '0',
  `failing_since` bigint NOT NULL DEFAULT '0',
  `strikes` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `setbacks` bigint NOT NULL DEFAULT '0',
  `last_error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `visit_at` bigint NOT NULL DEFAULT '0',
  `probe_id` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  KEY `hookqueue_visit` (`visit_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_destinations` VALUES (1,'http://127.0.0.1:16297',0,1798260801008,'null',0,'HTTP 500',0,0);
INSERT INTO `wp_webhook_destinations` VALUES (6840245594704802287,'http://127.0.0.1:24051',0,0,NULL,0,NULL,0,0);
INSERT INTO `wp_webhook_destinations` VALUES (6952851166000365369,'http://127.0.0.1:23398',0,1798260800893,'null',0,'HTTP 410',0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_endpoints` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `url` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `description` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `event_types` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `filter` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `credentials` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `max_concurrency` bigint NOT NULL DEFAULT '0',
  `rate_limit` double NOT NULL DEFAULT '0',
  `next_slot_us` bigint NOT NULL DEFAULT '0',
  `status` varchar(32) NOT NULL,
  `disabled_reason` varchar(32) DEFAULT NULL,
  `resumed_ms` bigint NOT NULL DEFAULT '0',
  `created_ms` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_endpoints` VALUES (1,'http://127.0.0.1:16297','CRM','post.*','{\"kind\":\"page\"}','sealed:1:lNqOuF7fTDBA/qDGwPGW8xi6nYzcz0+B+jaJx6qq1z325m+e2iK2G+8aWNY5pjW+37f/p+2WqJ49mOtinnQDMSJ1NSNDTsXDtfAOFG8h0AnI1bUbftEvdJMSQ9uWj4ca30AE1jXGAt8BG8dBT5jfnWgHw9SpjrkRz6Yy',5,50.5,1798260801022801,'paused',NULL,0,1798260800977);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_events` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `payload` json NOT NULL,
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `status` varchar(32) NOT NULL DEFAULT 'pending',
  `reason` varchar(32) DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT CURRENT_TIMESTAMP,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `fingerprint` bigint NOT NULL DEFAULT '0',
  `nonce` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_event_key` (`idempotency_key`),
  KEY `hookqueue_event_status` (`status`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_events` VALUES (1,'post.published','{\"kind\": \"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-26 04:53:20','{\"kind\":\"page\"}',0,2177702646915506);
INSERT INTO `wp_webhook_events` VALUES (2,'post.updated','{\"kind\": \"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-26 04:53:20','{\"kind\":\"page\"}',0,1423652495500522);
INSERT INTO `wp_webhook_events` VALUES (3,'nobody.listens','{\"kind\": \"page\"}','post-7',NULL,'no_subscribers',NULL,'2026-12-26 04:53:20','{\"kind\":\"page\"}',0,970217543750184);
INSERT INTO `wp_webhook_events` VALUES (4,'post.trashed','{\"kind\": \"page\"}','post-7',NULL,'pending',NULL,'2026-12-26 04:53:21',NULL,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_keys` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) NOT NULL,
  `token_hash` char(64) NOT NULL,
  `created_ms` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_token` (`token_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_keys` VALUES (1,'shop','publish','9feab718bd1ea9de0d8fd6927ebfc7c5be79303f6d239cdf31faf24632a8ea53',1798260800974);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_queue` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `url` varchar(2048) NOT NULL,
  `payload` json NOT NULL,
  `status` enum('pending','processing','failed','completed') DEFAULT 'pending',
  `attempts` tinyint DEFAULT '0',
  `next_attempt_at` datetime DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT CURRENT_TIMESTAMP,
  `reason` varchar(32) DEFAULT NULL,
  `headers` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `endpoint_id` bigint DEFAULT NULL,
  `event_id` bigint DEFAULT NULL,
  `event_type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `fingerprint` bigint NOT NULL DEFAULT '0',
  `nonce` bigint NOT NULL DEFAULT '0',
  `url_sum` bigint NOT NULL DEFAULT '0',
  `destination` bigint NOT NULL DEFAULT '0',
  `line` bigint NOT NULL DEFAULT '0',
  `parked` tinyint NOT NULL DEFAULT '0',
  `ticket` bigint NOT NULL DEFAULT '0',
  `holder` bigint NOT NULL DEFAULT '0',
  `lease_until` bigint NOT NULL DEFAULT '0',
  `planned_at` datetime(6) NOT NULL DEFAULT '1970-01-01 00:00:00.000000',
  `in_broker` tinyint NOT NULL DEFAULT '0',
  `not_before` bigint NOT NULL DEFAULT '0',
  `resume_at` bigint NOT NULL DEFAULT '0',
  `due_since` bigint NOT NULL DEFAULT '0',
  `payload_size` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_key` (`idempotency_key`),
  KEY `hookqueue_due` (`status`,`parked`,`destination`,`next_attempt_at`),
  KEY `hookqueue_line` (`ordering_key`,`line`,`parked`),
  KEY `hookqueue_status` (`status`,`created_at`),
  KEY `hookqueue_created` (`created_at`),
  KEY `hookqueue_endpoint` (`endpoint_id`,`created_at`),
  KEY `hookqueue_event` (`event_id`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_queue` VALUES (1,'http://127.0.0.1:24051','{\"a\": \"café 😀\", \"z\": 1.1, \"big\": 1.2345678901234568e22}','completed',1,NULL,'2026-12-26 04:53:20',NULL,'{\"X-Row\":\"1\"}',NULL,'first',NULL,NULL,NULL,'{\"z\": 1.10, \"a\": \"café 😀\", \"big\": 12345678901234567890123}',7143109048259116367,1672375262956235,0,0,0,0,0,0,0,'2026-12-26 04:53:20.000000',0,0,0,1798260800696,62);
INSERT INTO `wp_webhook_queue` VALUES (2,'http://127.0.0.1:23398','{\"user_id\": 42}','failed',1,NULL,'2026-12-26 04:53:20','gone',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,3716779453288218,0,0,0,0,0,0,0,'1970-01-01 00:00:00.000000',0,0,0,1798260800884,15);
INSERT INTO `wp_webhook_queue` VALUES (3,'https://receiver.invalid/','3','pending',0,'2099-01-01 00:00:00','2026-12-26 04:53:20',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3',0,4259754534392080,0,5920635891272195124,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1);
INSERT INTO `wp_webhook_queue` VALUES (4,'http://127.0.0.1:16297','{\"kind\": \"page\"}','pending',1,'2026-12-26 05:53:22','2026-12-26 04:53:20',NULL,NULL,'post-7',NULL,1,1,'post.published','{\"kind\":\"page\"}',0,3527365405350572,4228186455,1,1,0,4128767953754402,0,0,'2026-12-26 05:53:22.000000',0,1798260801012,0,1798260800984,15);
INSERT INTO `wp_webhook_queue` VALUES (5,'http://127.0.0.1:16297','{\"kind\": \"page\"}','pending',0,'2026-12-26 04:53:20','2026-12-26 04:53:20',NULL,NULL,'post-7',NULL,1,2,'post.updated','{\"kind\":\"page\"}',0,1749696210265264,4228186455,1,1,1,0,0,0,'2026-12-26 04:53:20.000000',0,0,0,1798260800995,15);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_settings` (
  `name` varchar(32) NOT NULL,
  `value` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_settings` VALUES ('signing_secret','sealed:1:Ecaqjx9DM4u4juMIP7jeYY4WIl7wFTIhDQ0IQ91e4O/gMuhsmar1OIyebjxEmKpoKGvgawR0/pTzNBtYHMfiKyvRJjJlcowVx9ngm+I2');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_stats` (
  `minute_ms` bigint NOT NULL DEFAULT '0',
  `delivered` bigint NOT NULL DEFAULT '0',
  `failed` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`minute_ms`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_stats` VALUES (1798260780000,1,2);
