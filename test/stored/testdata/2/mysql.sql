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
  `url` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `exchange` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  PRIMARY KEY (`queue_id`,`holder`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_attempts` VALUES (1,910052541843113,3763617025328651,1,'regular',1,1798615645246,9,200,NULL,NULL,'http://127.0.0.1:22114',NULL);
INSERT INTO `wp_webhook_attempts` VALUES (2,1793929745211020,2043257273139638,1,'regular',1,1798615645832,11,410,NULL,NULL,NULL,'sealed:1:XnLZqyqXXJ6+Qazqr5iwbxjRyA+KaIOkdFtZdMMT3ZrISXd/ZYHBZBqxaV1+INpd8XEQoYhUCSYm1yR69cR4VtAvPimkVqqsVptpAhtHarPgxuTBtm3MQqSAi16B9CQJfHL+bMLKsOa3Ugtdn0k8hVpczTpxHflfJjXx5MvXRK8vqdrG/bKZL9Hojec9wH3fnh+RZpVaGUYa0Ia4Am4bJs/S2/Vzt2fzTMpvvOAcpondYb+WEe7bq74Ikv9bbkna9DZ9M1s35q2wzL6M4Zjf4TktulXWyTpL0XcgcktANqBoj1CJXJz5hk5Qsxtp+l2CsdAYAOYqNP38LLqqtm/BDyC0AQ+fSmoWgcmt6ZpRYCnLBUZ0JWF2l0e5y72cTADJD45pGUoeZ8plaOavnPDkSTu+cAdmFpNAIO03chtAuWLyfyYPVDi5ltKa7zCh7sQnNdJtjJ+8cz21GtGoEYVzAEmJpbf9oX0qBsfMnRSU/oZkY2MouJrn95vmJ3ur9ylN0OV4R8Enf+nMqucCPSnuZYVn39LHoNp87g74Sd/xk2PN');
INSERT INTO `wp_webhook_attempts` VALUES (4,4143652786667340,1341734897615492,1,'regular',1,1798615646646,23,500,NULL,NULL,NULL,'sealed:1:dAbjTNsZs6jC+xIlVDQH69oIxNq3eDNq2h9iAM89KlpOF8X0kHnMoz+78rOXYuPsZS22JDgQRVx9grJ+wLdr7lDH0qUjhsWm3OUWUA+xLWLauMXBytj7Yyc9u3zZWlwDJcmMo5wjNOwH2du2dhoQmvyABk08MlhFVFwPsyrQVggtEF61dVfOn2t/c/PII5mOnLHdP2MEyZtSmipmlbQiYMf11ujcWaIi/sEL4V7v79DOZ2ctiKkoV6JStetcagg144pZ10tEVAeS5hNI3mzdVh8pqBBJ1Y0jvnWiEUy5qr1O0gpI9v9Bg8cY8Gz7cgJwu/1JX2s3kTTiJ+Y8WrMyFZXf4yAhpHsdbLrdGrIIoJwm07O0pWCTiX0Gm2J7Rl21neRl6NMfAjjYp+BJZQqXsleN0R1/XyHY0XgI4fbgKbX5yzBhs5vmfGZn2DPscwhumk7KS8CVjB0u7gtMJV77DfLm9Y2Pd1+9nr0ofN4leQl8TRL6L2g/9Mwj75hgLiYG/4or6j/wT8ZqvKY0Euvt1i4fdUkapN1MIvJy3KTRl7Rgafk3JNja4W0eQs7R7G2k1egh2cU9fpkgggmNDwB4tpvR5afW3Uf2jW1IOuIYRr7v16zdXDlmctehwQ4sGxDI1w==');
INSERT INTO `wp_webhook_attempts` VALUES (6,4172327424175905,3711137106231204,1,'regular',1,1798615649502,6,200,NULL,'{\"ok\": true}',NULL,'sealed:1:+CqiPIPINDFX6hQL3TRrNX7+VN0/B1YZ6nCMsBZM9laQSy8TDYmU+VZ/Fx1lSR10auplIdOVQvYKTeNiR6/XROHPL9oMlrihrTMrCDFwI1w8t224TQEP+L4ZbP1EZ0QhS+p4ZpdLLC5cDQcLeNEB3twRCWmUhh/rDAYuAHn5v+IUYrnkLG6ISV1sGN/UJ1BWasQynnsXdUHX6Dut9Q0edS4QJdblDHvbuXsViGIAgPU9vHckHjuwBM6MPwyMNSFEPRAQNMHR0488Kz/1Us93rEOfhzzEtYNs0qGb5Qe87cotwIBs0lC0k4X2V5FS3pA5hl1Y6KXDaA99bS1ih3WfoBf/uS6oRtGCiKDNtFeueww8JEQicf48GXXScQtMYzUlUDOiis57HuJ3BYCNBSFASvJCkecYE2DgYDZpY1dbpnxMiTgTkKd1uckO8bf/1FUnwz1Z4OKY/ocaAtfq8BIrJNu+8TjfGJJvG/fO6reoauQhrR7K9PckZa0HbHlM0PkLCMMtujFTFc0vdUnifvekFoI1cTQDm0cOXsC4YCGmQKef7cz8/cjFREVQ2/9NZkiKaeWALYdU1GmLkzTfqIrpIgPIEQraxjt0H3bZtGf2U04IoNLj0R9i7l3ONvu4dgDanUDQjtd64Y+TQ8dCRMRZnWW+SzUU4drmcc+7/LykkV3LCq8Gf+dY4+cNmS3+x5ixvqNzrS2YqwPkH6LALRd/BlILG7HPNs00Nq+j5wut2pIlZqo2DgAWtSCzqsQHoFNgvGaMhZ2Zv61DEPBbW4JpYvdFIaK+4CcSU1YbGZFoCfgYtJXU10VIt2aoFfrJPB0MJTiryj3SG3p4Ys6OzQn0i80UYSV34PAxmtKpeu/nwuSmPv384TZa0tnWpq0=');
INSERT INTO `wp_webhook_attempts` VALUES (8,4172327424175907,3711137106231204,1,'regular',1,1798615649461,4,422,NULL,'{\"ok\": false}',NULL,'sealed:1:AXffV72+N0yhwHTL8X5lqZxNjOkJoOiulP00GMlqfl+sc7yw8sd0GLNkbmY1D105F4I9HUvObSv88XqksFHvBHgwFoASr0wqkqweIdfmT24KSZnXGp/faAEawaavO3m0UDA7dCDXDE0svArqq5nEuMtaLTD81aMXf48vkVGkAskm5N7BZ4wALXTjiqOXqoLpqFkC/gUQA5IC3aGgU1lcXpqLvrFhw91TvAzZZynQAn/12mQlPFbxxgidVuvxQHo1N5LbTwQMHgjayvo2Avfk7und5k8/JNslCk3rlzdO4wE5/dI6plgma1huB47ze5q2dH9IHuJ8DS4sueIGmskO59wfzNxBa9/OvMNbJNL5OSd21bTdvMYr3Kaf1RkOg8MjVg2/k+KdLskF80r4dMXgR4jCYHcY8O520+Rvw873tBomEQDenH89pOVInBi894RpDMthpdcVYcOeuN81MzAecnMPcptcpNKyu3dW90xBgcBe4z60SoRqVQkkXSveaviG3/sFqmbYfV1oqNRrOziJ8QI5mJDrXat9kXmN0szXqdKZgF2NgnG9sO0eI32vlyWJlD+2j/o70KwxXpuWtzJkMSoZC8QrYewGrAe0ZPGkeITXipszp76hNxlued2NX89KW+NPBtQdCA9V9dYxwdBx2gjUo9CDXXJL2K/8HiA/qIsrHieKWh+sZvU4KGQyEUrZcJ2qj/HB+x2rmvDSnhlvRu/7dBYrr3FeoLjn77xdmMM+uOavMqcE+IcPWq+VW6Hah9h4U8b7K65JGO02ITa3RtWjlsxxJlGDC75nG1LiG7Vito27lmCmyfLQovEBPtpDOC9KRKiyJwFoyWA/1V2nI7CPaA1K9TzWqVP1cF4vopksRo5KLnmb7EEQExjuvA==');
INSERT INTO `wp_webhook_attempts` VALUES (11,505088132969267,2688735201874343,1,'regular',1,1798615650641,37,200,NULL,NULL,'http://127.0.0.1:30653',NULL);
INSERT INTO `wp_webhook_attempts` VALUES (12,75317199874420,2996943283341,1,'regular',1,1798615649209,191,409,NULL,NULL,NULL,'sealed:1:MpYtQfy2ywe7nw11NoW1TFJ0lZWtbxvLBVgBFhXLzs5h4UsIhQjXpkXzD0BxXy/41DMCeHXbv2ehuAn2AX8esmwiMEpXBlrHu99FR8CuKNS5k1kWZT0Gl1X6kL1pr7o0McoafyYVSckmqy0xV2G/ozDLYArGCsvgXlEM6NdHrwuHcn4VGpFfYFCFn8jxmnH4HaH3VBGe9lG9XedWmXLWnercixjSGfBa3Ve1RPs7ZsDGMqzRy/8M/q3ygQDL+03jmgf+FVMb34/ZgAepKAcXLjoFu3m0IJgYeXhCAl3UBJcZEoK6fdYniO64ljv5yQ9XWJ32hG8Q0qXmxv8nLk0bSgA7SuL/wvywtBxEdn5WoSTBVaRbh+6QVrYq+rG2goZeBPBhWQz48IOEoZMiH490H8Ozbd1QB7dOHlTGh88q47OCrz9gUsewMuk5jpdYUNADRt9HVl01Q996EToAqdDt8yKYAA7GQbx+EuAoB1ZIHSty21CKwx/QmQkx89UPFIY1XpOSolYIZQDreq/dnc0DH3Fpgk2B7HNMpjVMlRFKL/i/vxhGCRuwVjtTGREz9OaYN9sk3iujdDCwN0JSDh5yQB3SCTF2KmvKcmM4kyJo3Q==');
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
  `set_aside` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `settings` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `moved_ms` bigint NOT NULL DEFAULT '0',
  `early_retry_ms` bigint NOT NULL DEFAULT '0',
  `producer_until` bigint NOT NULL DEFAULT '0',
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
  `streak_since` bigint NOT NULL DEFAULT '0',
  `failed_ms` bigint NOT NULL DEFAULT '0',
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  KEY `hookqueue_visit` (`visit_at`),
  KEY `hookqueue_destination_tenant` (`tenant`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_destinations` VALUES (1,'http://127.0.0.1:21870',0,1798615646708,'null',0,'HTTP 500',0,0,1798615646708,1798615646708,'');
INSERT INTO `wp_webhook_destinations` VALUES (2,'http://127.0.0.1:20225',0,0,'null',0,'HTTP 422',0,0,0,1798615649654,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (3,'https://127.0.0.1:29873',0,0,NULL,0,NULL,0,0,0,0,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (4,'http://127.0.0.1:30653',0,0,NULL,0,NULL,0,0,0,0,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (6231483291157093563,'http://127.0.0.1:22114',0,0,NULL,0,NULL,0,0,0,0,'');
INSERT INTO `wp_webhook_destinations` VALUES (8368302938580459712,'http://127.0.0.1:14692',0,1798615645872,'null',0,'HTTP 410',0,0,1798615645872,1798615645872,'');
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
  `name` varbinary(255) DEFAULT NULL,
  `rules` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
  `version` bigint NOT NULL DEFAULT '0',
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_endpoint_name` (`name`,`tenant`),
  UNIQUE KEY `hookqueue_endpoint_key` (`idempotency_key`,`tenant`),
  KEY `hookqueue_endpoint_tenant` (`tenant`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_endpoints` VALUES (1,'http://127.0.0.1:21870','CRM','post.*','{\"kind\":\"page\"}','sealed:1:H6uFy/vHEhLD2RbNPmDc2kQbo0CWOrQnKSVq6vWSAafSwbqRtobFThHPl7J+pt+WFtx8OIwIvTXF9Q40dGO/4GiT/nWShzzEhkTxO6v6iNN6AqLbcpNInN2NMGIoIJmezPImiXTl9uOLcsvOfRoc5Pqvz1CJWYP/Hc+H',5,50.5,1798615646628801,'paused',NULL,0,1798615646156,NULL,'{}',0,NULL,'');
INSERT INTO `wp_webhook_endpoints` VALUES (2,'http://127.0.0.1:20225','','order.*','null','sealed:1:n6xOr6XTSoGxubdOuS1H0ACMuwsNsGK/3tOIIYnuRHFkSQHbZAb5BMYLurfhumyduBEsaeibW9VZ0zf31D+RGtCJ79oTfopd9UgJNaimLiaekaeDjEksBHTaSg3MmruUL5lr9ruLgU3zhOKWW6NO6gjSvJaMbD9mdqj3XSb/fERz3LsC9paOGhzLCFS4IfvTzpeF7jB1Q+gIC8+FscFN9OVakZYjywsKg13TpiSMG+B4yo8dFkBEdV8GJPhBv+m4u9XmRDKgl3/qGfvh0SxpMNIe7ryT3jYHBvDsN+cbd33OxinghMVqN9ApF5M7YvNGUKCpiaWbFlkeLvRLvCHQdTralCN3mgJfPwGxsZhcaHgMhZ6ghW3MpSHEFGQO010AbuqPT23efeTM03+gS1ne0mrz4F8qW6NthE+UIFIDTYa30Lw=',0,0,0,'paused',NULL,0,1798615647803,'crm','{\"method\":\"PUT\",\"format\":\"form\",\"success\":{\"ok\":true},\"final_statuses\":[422],\"timeout_seconds\":37.5,\"retry_delays_seconds\":[18000,60]}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (3,'https://127.0.0.1:29873','','','null','sealed:1:Kje+s2KwVNz0tLKJES3rHkTanubCRmBwxo5tg9Ti/tW5LYALkYA6vaEvbkpYdd4bqZeag+cMedJXhjobtzt4mp0fMjYY/dNELMuvP6XuOwFxEDazd8RR+kBD93ehgZTw6PgkMrSosCaKpzsTmBQzPDxtcitmXiAPhdwrQF6lJLovDNSSZ8JVOMGAyO+EuvSIRR2ewBV13vha6Sfb8zKz1xRqt6by0L3WO6VdgU08FSjqfTfdPr+ud3xbyVObFgh6D8q+dc0CHCOY1kcDWvH1kAPz2PWEysvj123CfoYnSAU4nDRnXveBO2PlqsIiu2ROojSgVBXJW8EyEMrOMcRUzIdzhrTAP9AbgNJQTX1uO/Tj7noyrhuAJwn4o/s9Y0hUR4A6dL3CcB5mZEitRaSHTi3MQERoREud/cbVKZ25nqJ5auNc1TSJIRa92RdYmfCZtmUa8RLo0lPQ8GWj19W9jJEBFsbZ//GWnsOB32O/08PmaVC+UHwJbHUckkLNt+/SH0QGn+y3Luo8feEZpY1+AiFlFz9KgQ9UXHAPv+T/IaqE0HCoBsBsvpXgxVFsZtpMRKulmzDafFWHZIAo4z2+60NFHs/WG0EfBd2jWge5xJlh1AjRisp4igeijWQnaJjRII0dGctRBYvv7B8d6zVhwZrjCEdEcozNKE9GgkiwjxeBhARoivj7AZNewqqmmH/q6DdlBCFQUw682etI5gcHh1X0+Hhf/uOIlBDXzdAUjXJ8a7dCpVOM6Hwwx6AVNCHIkx9E+0djHu9dRTuebpFEabco2zGEbyhM6ysxwOowFhHCrkM1trGjAKzyT6/z4tnJWpx1wTtunyen9x1efMj7xX9yBUr553kpn4smjhPx/D/9LPugUt1A6CSoZ6yLaWcoo120GdTASiQEaCAqEK2QBHHUlhQAMzMKfefifxKREP85fiONdJo/dCK3SisTBK6gp2EMNmhL1EWdl34PeDE+ULzBa3W1rNyNQPi/JWcRs0aHbc9WkOEEx98wZPEqv3seJsKJueBOwr69Kon4cbWYo+vHHWjitDvzLR9wG8OQFvU6ClwZcP3SK26IVRnU9HyZYvHzyzkWXkfEipv1UOc/No+H2h9iVTVLtZ3jTJHv2V+00dW5kUf7gM49aEpxWMJlQKFBmd+4HntjwMbxI2FWO6W1af3chg3b34flpkHMnvQXVBl8eHVS3MLMHQNWi5cwg99ZQJC18+wopjyMExLFGgqSEnxGg+X/jAS4iv5338bViXku+YL5cBhBq8GvP4m/2EHVMDO7aPvGVYJSXvd0WdVTF+0wZuNTEl/vDJQAY/qC4PisIF7mV44t2bkHohCz6RrI30ZU8QBnqgYEG9R5q4a8dis6M1IxrAMdYG/W5XklvUXg5U88UyU+zlTzF40jb9VLr8NyN/Y8L++V+b5Elx/+nnJeT3OA4Ak4vNqQNWn13cf+RlXt8KrYZyFtSAYNUVkCDdvP5TuPFHDMVPdGkW7qbGMOroligTX2K/DS06nB0VQLXB55FOZxy4CILfP2F1jnLQS0YKFN8dRlAsxpUpO1m9oThqL+6jldJCpl7PRTQlCBqFtVrpm32QhZqFc2F/mRvsGDu2P157iQRKr3Ia2onso/Ng3Mxtw22X9PB1XYkN6ok7wo5CoREgDhfE0F/RpAPe9Pc+EAgnVyGYpGslnsv9mtBcUCfKIAvyVSlZDHrVrooQqS0CEcCUl8btdcIQCpBj2WNKWLKqTRsLaVew==',0,0,0,'paused',NULL,0,1798615648314,'bank','{\"success_statuses\":[409],\"direct_only\":true}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (4,'http://127.0.0.1:30653','','post.*','null','sealed:1:98ONVNpC/MejBVHcDBzflY38TQwbcZXfCelHp8IQNjbQAAgbF8jdqe8gB0JZTeEHvK1Sl+UEyRcId+AI5rahBXzy1pJz3OjZPW2HqNLSbd75++6Zg8TmZghPdA==',0,0,0,'paused',NULL,0,1798615648423,'builder','{\"debounce_seconds\":1,\"debounce_by\":\"ordering_key\"}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (5,'https://receiver.invalid/','','','null','sealed:1:aeIQ6mRRL7yl4phK8ZZh9t46Te+pzGWZeowrGKua417yPROri1WmzvpC7WUPjbEuqmBntDatl7Qi46MBep0wH9mzMBEw9dBjbGrc3wBdZaojvwOhoq5aAJIihA==',0,0,0,'paused',NULL,0,1798615648536,'crm','{}',0,NULL,'bistro');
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
  `hookqueue_last_endpoint` bigint NOT NULL DEFAULT '0',
  `hookqueue_tenant` varbinary(80) NOT NULL DEFAULT '',
  `hookqueue_erased` tinyint NOT NULL DEFAULT '0',
  `hookqueue_trace` varchar(55) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_event_key` (`idempotency_key`,`hookqueue_tenant`),
  KEY `hookqueue_event_status` (`status`,`hookqueue_tenant`),
  KEY `hookqueue_event_created` (`created_at`),
  KEY `hookqueue_event_tenant` (`hookqueue_tenant`,`created_at`),
  KEY `hookqueue_event_type` (`hookqueue_tenant`,`type`)
) ENGINE=InnoDB AUTO_INCREMENT=18 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_events` VALUES (1,'post.published','{\"kind\": \"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:26','{\"kind\":\"page\"}',0,1018561703576087,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (2,'post.updated','{\"kind\": \"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:26','{\"kind\":\"page\"}',0,3112416604830980,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (3,'nobody.listens','{\"kind\": \"page\"}','post-7',NULL,'no_subscribers',NULL,'2026-12-30 07:27:26','{\"kind\":\"page\"}',0,4448085882474928,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (4,'order.paid','{\"id\": 6}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"id\":6}',0,1632704207546078,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (5,'order.paid','{\"id\": 0}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"id\":0}',0,1632704207546078,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (6,'order.paid','{\"id\": 422}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"id\":422}',0,1632704207546078,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (7,'post.updated','{\"edit\": 1}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"edit\":1}',0,1632704207546078,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (8,'post.updated','{\"edit\": 2}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"edit\":2}',0,958934369646275,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (9,'post.updated','{\"edit\": 3}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:28','{\"edit\":3}',0,958934369646275,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (10,'order.paid','{\"id\": 7}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"id\":7}',0,2792169956730941,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (11,'order.paid','{\"id\": 0}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"id\":0}',0,2792169956730941,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (12,'order.paid','{\"id\": 422}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"id\":422}',0,2792169956730941,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (13,'order.paid','{\"id\": 100}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"id\":100}',0,2792169956730941,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (14,'post.updated','{\"edit\": 4}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"edit\":4}',0,2541036394083799,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (15,'post.updated','{\"edit\": 5}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:31','{\"edit\":5}',0,2541036394083799,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (16,'post.trashed','{\"kind\": \"page\"}','post-7',NULL,'pending',NULL,'2026-12-30 07:27:35',NULL,0,0,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (17,'order.paid','{\"id\": 8}',NULL,NULL,'pending',NULL,'2026-12-30 07:27:35',NULL,0,0,0,'acme',0,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_incidents` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `audience` varbinary(80) NOT NULL DEFAULT '',
  `type` varchar(32) NOT NULL,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `destination` bigint NOT NULL DEFAULT '0',
  `origin` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `reason` varchar(32) NOT NULL,
  `webhooks` bigint NOT NULL DEFAULT '0',
  `queue_id` bigint NOT NULL DEFAULT '0',
  `last_answer` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `created_ms` bigint NOT NULL DEFAULT '0',
  `holder` bigint NOT NULL DEFAULT '0',
  `lease_until` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  KEY `hookqueue_audience` (`audience`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_incidents` VALUES (1,'*','hookqueue.webhook.failed','',8368302938580459712,'http://127.0.0.1:14692','gone',1,2,'HTTP 410',1798615645955,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (2,'','hookqueue.webhook.failed','',8368302938580459712,'http://127.0.0.1:14692','gone',1,2,'HTTP 410',1798615645955,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (3,'*','hookqueue.webhook.failed','acme',2,'http://127.0.0.1:20225','rejected',1,8,'HTTP 422',1798615649812,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (4,'acme','hookqueue.webhook.failed','acme',2,'http://127.0.0.1:20225','rejected',1,8,'HTTP 422',1798615649812,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_keys` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) NOT NULL,
  `token_hash` char(64) NOT NULL,
  `created_ms` bigint NOT NULL DEFAULT '0',
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_token` (`token_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_keys` VALUES (1,'shop','publish','f7ab39f0a2077a65ffccb1096c7ea8fc34355d9aaafedb4f3c09e57b19d8c1d3',1798615646081,'');
INSERT INTO `wp_webhook_keys` VALUES (2,'admin','admin','31ca7d647e37bd2ab127d87400c5f21c730444ea03f3b3dfe53cebf1f593e26b',1798615647278,'acme');
INSERT INTO `wp_webhook_keys` VALUES (3,'admin','admin','f6f40322789f8a8f2f525f25e309fe0dac714e26689c882af4e9a2e327dc94dd',1798615647327,'bistro');
INSERT INTO `wp_webhook_keys` VALUES (4,'support','support','8bd72774fa6454968d51214e155354fa9a624f935d5199ca274dff4d7d49b0cb',1798615647349,'acme');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_links` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `endpoint_id` bigint NOT NULL DEFAULT '0',
  `manage` tinyint NOT NULL DEFAULT '0',
  `token_hash` char(64) NOT NULL,
  `expires_ms` bigint NOT NULL DEFAULT '0',
  `created_ms` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_link_token` (`token_hash`),
  KEY `hookqueue_link_tenant` (`tenant`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_links` VALUES (1,'acme',2,1,'4864335f6b6c32dd2535616e72d15ca09bb0ba9d9ed420cddc18fc7b1446bed2',4070908800000,1798615651873);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_queue` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `url` varchar(2048) NOT NULL DEFAULT '',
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
  `hookqueue_tenant` varbinary(80) NOT NULL DEFAULT '',
  `hookqueue_trace` varchar(55) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_key` (`idempotency_key`,`hookqueue_tenant`),
  KEY `hookqueue_due` (`status`,`parked`,`destination`,`next_attempt_at`),
  KEY `hookqueue_line` (`ordering_key`,`line`,`parked`),
  KEY `hookqueue_status` (`status`,`created_at`),
  KEY `hookqueue_created` (`created_at`),
  KEY `hookqueue_endpoint` (`endpoint_id`,`created_at`),
  KEY `hookqueue_event` (`event_id`),
  KEY `hookqueue_tenant` (`hookqueue_tenant`,`created_at`)
) ENGINE=InnoDB AUTO_INCREMENT=21 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_queue` VALUES (1,'http://127.0.0.1:22114','{\"a\": \"café 😀\", \"z\": 1.1, \"big\": 1.2345678901234568e22}','completed',1,NULL,'2026-12-30 07:27:24',NULL,'{\"X-Row\":\"1\"}',NULL,'first',NULL,NULL,NULL,'{\"z\": 1.10, \"a\": \"café 😀\", \"big\": 12345678901234567890123}',2915869192946104963,3763617025328651,0,0,0,0,0,0,0,'2026-12-30 07:27:24.000000',0,0,0,1798615645000,62,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (2,'http://127.0.0.1:14692','{\"user_id\": 42}','failed',1,NULL,'2026-12-30 07:27:25','gone',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,2043257273139638,0,0,0,0,0,0,0,'1970-01-01 00:00:00.000000',0,0,0,1798615645683,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (3,'https://receiver.invalid/','3','pending',0,'2099-01-01 00:00:00','2026-12-30 07:27:26',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'3',0,449680318106686,0,5920635891272195124,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (4,'http://127.0.0.1:21870','{\"kind\": \"page\"}','pending',1,'2026-12-30 08:27:27','2026-12-30 07:27:26',NULL,NULL,'post-7',NULL,1,1,'post.published','{\"kind\":\"page\"}',0,1341734897615492,721583813,1,1,0,0,0,0,'2026-12-30 08:27:27.000000',0,1798615646734,0,1798615647000,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (5,'http://127.0.0.1:21870','{\"kind\": \"page\"}','pending',0,'2026-12-30 07:27:26','2026-12-30 07:27:26',NULL,NULL,'post-7',NULL,1,2,'post.updated','{\"kind\":\"page\"}',0,2032443671482108,721583813,1,1,1,0,0,0,'2026-12-30 07:27:26.000000',0,0,0,1798615647000,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (6,'http://127.0.0.1:20225','{\"id\": 6}','completed',1,NULL,'2026-12-30 07:27:28',NULL,NULL,NULL,NULL,2,4,'order.paid','{\"id\":6}',0,3711137106231204,2469698748,0,0,0,0,0,0,'2026-12-30 07:27:28.000000',0,0,0,1798615649000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (7,'http://127.0.0.1:20225','{\"id\": 0}','completed',0,NULL,'2026-12-30 07:27:28','skipped',NULL,NULL,NULL,2,5,'order.paid','{\"id\":0}',0,3711137106231204,2469698748,0,0,0,0,0,0,'2026-12-30 07:27:28.000000',0,0,0,1798615649000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (8,'http://127.0.0.1:20225','{\"id\": 422}','failed',1,NULL,'2026-12-30 07:27:28','rejected',NULL,NULL,NULL,2,6,'order.paid','{\"id\":422}',0,3711137106231204,2469698748,0,0,0,0,0,0,'2026-12-30 07:27:28.000000',0,0,0,1798615649000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (9,'http://127.0.0.1:30653','{\"edit\": 1}','completed',0,NULL,'2026-12-30 07:27:28','merged',NULL,'post-7',NULL,4,7,'post.updated','{\"edit\":1}',0,3711137106231204,259993122,0,-4,0,0,0,0,'2026-12-30 07:27:30.000000',0,0,0,1798615649723,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (10,'http://127.0.0.1:30653','{\"edit\": 2}','completed',0,NULL,'2026-12-30 07:27:28','merged',NULL,'post-7',NULL,4,8,'post.updated','{\"edit\":2}',0,2688735201874343,259993122,0,-4,0,0,0,0,'2026-12-30 07:27:30.000000',0,0,0,1798615649816,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (11,'http://127.0.0.1:30653','{\"edit\": 3}','completed',1,NULL,'2026-12-30 07:27:28',NULL,NULL,'post-7',NULL,4,9,'post.updated','{\"edit\":3}',0,2688735201874343,259993122,0,-4,0,0,0,0,'2026-12-30 07:27:30.000000',0,0,0,1798615650312,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (12,'https://127.0.0.1:29873','{\"payment\": 1}','completed',1,NULL,'2026-12-30 07:27:28',NULL,NULL,NULL,'1',3,NULL,NULL,'{\"payment\":1}',8652056650228771563,2996943283341,185488907,0,0,0,0,0,0,'2026-12-30 07:27:28.000000',0,0,0,1798615649000,13,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (13,'http://127.0.0.1:20225','{\"id\": 7}','pending',0,'2026-12-30 07:27:31','2026-12-30 07:27:31',NULL,NULL,NULL,NULL,2,10,'order.paid','{\"id\":7}',0,2549487138433190,2469698748,2,0,0,0,0,0,'2026-12-30 07:27:31.000000',0,0,0,1798615652000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (14,'http://127.0.0.1:20225','{\"id\": 0}','pending',0,'2026-12-30 07:27:31','2026-12-30 07:27:31',NULL,NULL,NULL,NULL,2,11,'order.paid','{\"id\":0}',0,2549487138433190,2469698748,2,0,0,0,0,0,'2026-12-30 07:27:31.000000',0,0,0,1798615652000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (15,'http://127.0.0.1:20225','{\"id\": 422}','pending',0,'2026-12-30 07:27:31','2026-12-30 07:27:31',NULL,NULL,NULL,NULL,2,12,'order.paid','{\"id\":422}',0,2549487138433190,2469698748,2,0,0,0,0,0,'2026-12-30 07:27:31.000000',0,0,0,1798615652000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (16,'http://127.0.0.1:20225','{\"id\": 100}','pending',0,'2026-12-30 07:27:31','2026-12-30 07:27:31',NULL,NULL,NULL,NULL,2,13,'order.paid','{\"id\":100}',0,2549487138433190,2469698748,2,0,0,0,0,0,'2026-12-30 07:27:31.000000',0,0,0,1798615652000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (17,'http://127.0.0.1:30653','{\"edit\": 4}','pending',0,'2026-12-30 07:27:33','2026-12-30 07:27:31',NULL,NULL,'post-7',NULL,4,14,'post.updated','{\"edit\":4}',0,3374595534354758,259993122,4,4,2,0,0,0,'2026-12-30 07:27:33.000000',0,0,0,1798615652421,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (18,'http://127.0.0.1:30653','{\"edit\": 5}','pending',0,'2026-12-30 07:27:33','2026-12-30 07:27:31',NULL,NULL,'post-7',NULL,4,15,'post.updated','{\"edit\":5}',0,3374595534354758,259993122,4,4,2,0,0,0,'2026-12-30 07:27:33.000000',0,0,0,1798615652421,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (19,'https://127.0.0.1:29873','{\"payment\": 2}','pending',0,'2026-12-30 07:27:31','2026-12-30 07:27:31',NULL,NULL,NULL,'2',3,NULL,NULL,'{\"payment\":2}',7535995585566536409,2808363400531924,185488907,3,0,0,0,0,0,'2026-12-30 07:27:31.000000',0,0,0,1798615652000,13,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (20,'https://receiver.invalid/','4','pending',0,'2099-01-01 00:00:00','2026-12-30 07:27:31',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'4',0,4253899159631038,0,8972871252145898771,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1,'acme',NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_settings` (
  `name` varchar(32) NOT NULL,
  `value` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_settings` VALUES ('endpoints_version','733724256954258');
INSERT INTO `wp_webhook_settings` VALUES ('incidents_version','1139273399914466');
INSERT INTO `wp_webhook_settings` VALUES ('signing_secret','sealed:1:Jgedz+iXqjnnLBJWMe/c8pZxpKyQ8b//B27DW3gODl/klNz4iWbEsdo4wT6vx2vhEYZZosRw//sssAlUy1S3E2IO1z/B6AINpqDlp8p6');
INSERT INTO `wp_webhook_settings` VALUES ('write_check','1798615643711');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_stats` (
  `minute_ms` bigint NOT NULL DEFAULT '0',
  `delivered` bigint NOT NULL DEFAULT '0',
  `failed` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`minute_ms`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_stats` VALUES (1798615620000,4,3);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_tenants` (
  `id` varbinary(80) NOT NULL,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `allow_networks` tinyint NOT NULL DEFAULT '0',
  `max_endpoints` bigint NOT NULL DEFAULT '0',
  `publish_rate` double NOT NULL DEFAULT '0',
  `next_slot_us` bigint NOT NULL DEFAULT '0',
  `credentials` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `created_ms` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_tenants` VALUES ('acme','Acme Ltda',1,10,500,1798615651372000,'sealed:1:TLOUD9IQfZxa4pDndcj4kkUjl07zHoo7kJaDqo/2b+Bkl2pyGIwgHFuYEmsa1a2eO63NPMfAdU/FeAqna3XdNmddLvCh8K/safshKSwMhCzm+xojFxo8AYRNJA==',1798615647116);
INSERT INTO `wp_webhook_tenants` VALUES ('bistro','Bistrô da Praça',0,0,0,0,'sealed:1:vfcDs6pE/iGe1tpUKV5P1uTpLZ0vJSHSfLXByCCmyOU3gYOjYPz0wy4dt66NUn2ftCAP+e8X4fI/xVss2tHAQv2F3qnL5Z2A9NL2wC93dJhdDvdcQzdli+hjsA==',1798615647208);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_types` (
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `type` varbinary(255) NOT NULL,
  `description` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `example` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`tenant`,`type`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_types` VALUES ('','post.updated','For everyone.','{\"edit\":1}');
INSERT INTO `wp_webhook_types` VALUES ('acme','order.paid','Only Acme\'s.','{\"id\":1}');
