EXEC DBMS_CLOUD.CREATE_CREDENTIAL('cred', 'key-1', 'secret-1');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_CREDENTIAL('CRED', 'key-2', 'secret-2');
--> ORA-20022: credential CRED already exists
--> Change it with DBMS_CLOUD.UPDATE_CREDENTIAL, or drop it first.
--> at: 'CRED'
EXEC DBMS_CLOUD.CREATE_CREDENTIAL('my cred', 'key-2', 'secret-2');
--> ORA-20016: this is not a valid name
--> A name starts with a letter, and has only letters, digits, _, $ and #, unless it is in double quotes.
--> at: 'my cred'
EXEC DBMS_CLOUD.CREATE_CREDENTIAL(credential_name => 'oci', user_ocid => 'ocid1');
--> ORA-03001: user_ocid of DBMS_CLOUD.CREATE_CREDENTIAL is not supported
--> Give an S3 access key and secret as username and password. OCI calls them a customer secret key.
--> at: user_ocid => 'ocid1'
-- No error quotes what may be a secret.
EXEC DBMS_CLOUD.CREATE_CREDENTIAL('other', 'key-2', "unquoted");
--> ORA-00904: an argument of DBMS_CLOUD.CREATE_CREDENTIAL cannot be evaluated
--> Put text in single quotes, and set any bind variable first.
--> at: "unquoted"
EXEC DBMS_CLOUD.UPDATE_CREDENTIAL('cred', 'secret-3', 'password');
--> ORA-20020: the attribute must be username, password or session_token
--> at: 'secret-3'
EXEC DBMS_CLOUD.UPDATE_CREDENTIAL('cred', 'USERNAME', 'key-3');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.DISABLE_CREDENTIAL('cred');
--> PL/SQL procedure successfully completed.
--# reopen
SELECT * FROM user_credentials;
--> CREDENTIAL_NAME | USERNAME | WINDOWS_DOMAIN | COMMENTS | ENABLED
--> CRED | key-3 | NULL | NULL | FALSE
SELECT * FROM DBMS_CLOUD.LIST_OBJECTS('cred', 's3://lake/');
--> ORA-20004: credential CRED is disabled
--> Enable it with DBMS_CLOUD.ENABLE_CREDENTIAL.
--> at: 'cred'
EXEC DBMS_CLOUD.ENABLE_CREDENTIAL('cred');
--> PL/SQL procedure successfully completed.
SELECT enabled FROM user_credentials;
--> ENABLED
--> TRUE
EXEC DBMS_CLOUD.DROP_CREDENTIAL('creed');
--> ORA-20004: credential CREED does not exist
--> Did you mean CRED?
--> at: 'creed'
EXEC DBMS_CLOUD.DROP_CREDENTIAL('cred');
--> PL/SQL procedure successfully completed.
SELECT COUNT(*) FROM user_credentials;
--> COUNT(*)
--> 0
