"""Synthetic ways to write a secret into configuration, and settings that only look like one.

In a form, `§` stands for a password, `¶` for a word of small letters, `¤` for 40 random letters and digits, and `¬` for
32 random hexadecimal digits. They are filled in at run time, so that no file holds anything shaped like a token.
"""

import random
import re
import string

_BEGIN, _END = ("-----" + word + " OPENSSH PRIVATE KEY-----" for word in ("BEGIN", "END"))

# HTCondor loads all of these as one file. `№` keeps their names apart.
FORMS = [
    # A knob's name
    "DB№_PASSWORD = §",
    "my№_Password=¶\r",
    'Db№Secret = "§"\nSTARTD_ATTRS = Db№Secret',
    "Db№Pass = ¶",
    "MASTER.A№_API_KEY = ¶",
    "ES№_API_KEY = ¶ # prod",
    "MY№_AUTH_TOKEN = Bearer ¶",
    "A№_SECRET_KEY = /§/x",
    "A№_TOKEN = (¶ ¶)",
    "GITHUB№_TOKEN_RO = ¶",
    "DB№_PASS_PROD = ¶",
    "API_KEY_№ = ¶",
    "VAULT№_SECRET_ID = ¬",
    "A№_TOKEN_FOR_BACKUP = §",
    "STARTD_CRON_X№_PASSWORD = ¶",
    "SLOT1_A№Token = ¶",
    "A№_PASSWORD : ¶",
    'A№_PASSWORD = ifThenElse(A == 1, "¶", "¶")',
    "export DB_PASSWORD=¶",
    "A№_DB_PASS_ADMIN = ¶",
    "A№_PASSWORD_OF_USER = ¶",
    "ES№_AUTH = elastic:¶",
    'A№_LOGIN = "admin:¶"',
    "SVC№_PIN = ¶",
    "Card№PinCode = §",
    "SNMP№_RO_COMMUNITY = ¶",
    # Where the line stands
    "# the password of the db user is: ¶",
    "A№_PASSWORD = ¶\nA№_PASSWORD = ¶",
    "# A№_PASSWORD = ¶",
    "# the old password was §",
    "# old pool password: ¶",
    "A№ = 4 # password: ¶",
    "# condor_store_cred -c add -p ¶",
    "if false\nA№_PASSWORD = ¶\nendif",
    "A№_PASSWORD = \\\n  ¶ \\\n  ¶",
    "A№_SECRET @=end\n¶ ¶\n¶\n@end",
    "# A№_SECRET @=end\n# ¶\n# @end",
    "A№ = 1 \\\nB№_PASSWORD = ¶",
    "A№ = 1\rB№_PASSWORD = ¶",
    # Macros
    "A№_PASSWORD = ¶\nB№ = -x$(A№_PASSWORD)\nC№ = $(B№)",
    "A№ = ¶\nB№_PASSWORD = $(A№)",
    "A№_x = ¶\nB№ = x\nC№_PASSWORD = $(A№_$(B№))",
    "A№ = ¶\nB№ = https://user:$(A№)@db.example.org/",
    "A№ = $(UNSET_PASSWORD:¶)",
    "A№_PASSWORD = §\nB№ = $SUBSTR(A№_PASSWORD,0,9)",
    "A№_PASSWORD = §\nB№ = copy-of-§",
    # Environment strings
    'A№_ENV = "A=1 DB_PASSWORD=¶ B=2"',
    'STARTER_JOB_ENVIRONMENT = "AWS_SECRET_ACCESS_KEY=/§ A=1"',
    "A№_ENV = \"A=1 DB_PASS='¶ ¶' 'PGPASSWORD=¶ ¶'\"",
    'A№_ENV = "TOKEN=""¶"" SSHPASS=a&¶;¶"',
    "A№_ENV = A=1;MYSQL_PWD=¶ ¶;B=2",
    'A№_ENV = "A=1 \\\n  HF_TOKEN=¶"',
    # Transforms and expressions
    'JOB_TRANSFORM_A№ @=end\n  SET DbPassword "¶"\n  DEFAULT ApiKey "¶"\n  EVALSET Token ¶\n  db_secret = ¶ ¶\n@end',
    'JOB_TRANSFORM_A№ = [ set_DbPassword = "¶"; set_Environment = "A_TOKEN=¶"; ]',
    'JOB_TRANSFORM_A№ @=end\n  SET Environment strcat(Environment, " S3_SECRET_KEY=¶")\n@end',
    'A№ = TARGET.SiteSecret =?= "¶" || "¶" == TARGET.Password',
    'A№ = stringListMember(TARGET.AccessToken, "¶,¶")',
    # JSON, YAML and XML
    'A№ = {"user": "me", "password": "¶", "api_key":"a\\"¶", "tokens": ["¶", "¶"], "secret": §}',
    'A№ = "{\\"client_secret\\": \\"¶\\"}"',
    'A№ = [{"name": "DB_PASSWORD", "value": "¶"}]',
    "A№ = {user: me, password: ¶}",
    "A№ @=end\n  db:\n    password: ¶ ¶\n    private-key: |\n      ¶\n      ¶\n    user: me\n@end",
    'A№ = <password>¶</password> <add key="Password" value="¶"/>',
    # Options and headers
    "A№_ARGS = --user a --password ¶ --api-key=¶ -token '¶ ¶'",
    "A№_ARGS = --password \\\n  ¶",
    'A№ = {"--token", "¶"}',
    "A№_ARGS = /user:me /pass:¶",
    "A№ = ConvertTo-SecureString '¶' -AsPlainText",
    "STARTD_CRON_A№_ARGS = -u me -p¶ -p ¶ §",
    'STARTD_CRON_A№_ARGS = "-h db -p ¶"',
    "JAVA_EXTRA_ARGUMENTS = -Djavax.net.ssl.keyStorePassword=¶",
    "A№ = curl -u me:¶ -H 'Authorization: Basic ¶' -H \"X-Api-Key: ¶\" -H 'Cookie: id=¶'",
    "A№ = sshpass -p ¶ ssh host mysql -u me -p¶",
    "A№ = machine example.org login me password ¶",
    "A№ = ipmitool -U me -P ¶ sdr; ldapsearch -x -w ¶; redis-cli -h db -a ¶; docker login -u me -p ¶",
    "STARTD_CRON_A№_ARGS = -v2c -c ¶ pdu1",
    "STARTD_CRON_A№_ARGS = /c net use Z: /user:me ¶",
    'STARTD_CRON_A№_ARGS = -c "echo ¶ | kinit me"',
    "A№ = --attach_project https://example.org/ ¶",
    # URLs and connection strings
    "A№ = postgres://user:¶@db.example.org/x redis://:¶@db https://u:a/¶@example.org",
    "CONDOR_ADMIN = https://u:¶@example.org",
    "A№ = https://¬@git.example.org/x",
    "A№ = https://example.org/x?a=1&access_token=¶&sig=§&code=¬",
    "A№ = https://hooks.example.org/services/T0/B0/§",
    "A№ = https://example.org/api/¤/x",
    "CHAT№_WEBHOOK_URL = https://chat.example.org/¶",
    "A№ = Server=db;User Id=me;Password=¶ ¶;AccountKey=¶",
    "A№ = me:¶@tcp(db:3306)/x jdbc:oracle:thin:me/¶@db",
    # Keys and tokens under innocent names
    f"SSL№_PRIVATE_KEY @=end\n{_BEGIN}\n¤¤\n¶\n{_END}\n@end",
    f"A№ @=end\n{_BEGIN}\n¤¤\n¶\n{_END}\n@end",
    f'A№ = "{_BEGIN}\\n¶\\n{_END}"',
    f"# {_BEGIN}\n# ¶\n# {_END}",
    "A№ @=end\nPrivate-Lines: 2\n¤\n¶\nPrivate-MAC: ¬\n@end",
    'A№ = {"kty": "oct", "k": "¶"}',
    "A№ = ¤",
    "A№ = eyJ¶.¶.¶",
    "A№ = ghp_¶¶ glpat-§§ xoxb-¬ hvs.¶¶ sk_live_¶¶ dop_v1_¬ shpat_¬ hf_¶¶ SK¬",
    "A№ = $6$¶$¶",
    # Programs
    "include command : /bin/true -p¶",
    "include command : /bin/true me § --token ¶",
    "A№ = ¶\ninclude command : /bin/true -p $(A№)",
    "include : /bin/true https://u:¶@example.org |",
    "include command : /bin/echo A№_PASSWORD = ¶",
]

HARMLESS = """\
# Set the password: see the manual. A token is made with condor_token_create.
SEC_PASSWORD_FILE = /etc/condor/pool_password
SEC_DEFAULT_AUTHENTICATION_METHODS = PASSWORD, TOKEN
SEC_TOKEN_ISSUER_KEY = SITE_KEY2024
LOCAL_CREDMON_PRIVATE_KEY = /pki/scitokens
HasToken = True
WANT_TOKEN = (TARGET.Token =?= true)
VALID_TOKEN = (AuthTokenIssuer == "https://issuer.example.org") && (Owner =!= undefined)
BOX_CLIENT_SECRET_FILE = /etc/box
MY_SECRETS = /var/lib/condor
SITE_KEY = $(LOCAL_DIR)/site
SORT_KEY = Memory
CPU_PIN = compact
FAN_PIN = 17
CUDA_PIN = 12.4
MAX_SPIN = 100000
A_CALL = ipmitool -p 623 sdr; docker run -p 8080:80 web; echo ready | logger; net use Z: /user:me /persistent:no
SITE_LOGIN = login01.example.org:22
POOL_LOGIN = frontend01
PROXY_AUTH = kerberos
TOKEN_SCOPE = compute.read
TOKEN_OWNERS = alice, bob
MAX_TOKENS = 4096
PASSWORD_MIN_LENGTH = 12
USE_PASSWORD = yes
GROUP_QUOTA_group_secret = 100
MACHINE_RESOURCE_Tokens = 12
JOB_TRANSFORM_AddToken = SET UseToken true
A_URL = https://example.org:8080/a@b?format=json ssh://git@example.org/x
AN_ENV = "BEARER_TOKEN_FILE=/tmp/bt PWD=/home/a X509_USER_KEY=$(LOCAL_DIR)/k TOKEN=$ENV(T)"
COLLECTOR2_ARGS = -f -p 10002 -local-name COLLECTOR2 -sock collector2 -pidfile /run/c
STARTD_CRON_GPUS_ARGS = -properties -packed --site T2_US_Site x86_64 --token-file /etc/t
AN_IMAGE = /cvmfs/sw.example.org/LCG_104a/x86_64-el9-gcc11-opt/Python3 image@sha256:0123456789abcdef0123456789abcdef
A_POLICY = IsSlot1OrSlot2AndHasGPUs && TotalJobRunTimeIsOKForEL9 && HAS_CVMFS_oasis_opensciencegrid_org
A_GPU = GPU-0123abcd-0123-abcd-0123-0123456789ab
include command : /bin/true --role worker -v /etc/site $(FULL_HOSTNAME)
"""


def planted(forms=FORMS, seed=0):
    """The text of the forms, and by each secret in it, its form."""
    draw = random.Random(seed)
    secrets = {}

    def letters(alphabet, count):
        return "".join(draw.choices(alphabet, k=count))

    makers = {
        "§": lambda: "Z" + letters(string.ascii_lowercase, 9) + "7",
        "¶": lambda: "z" + letters(string.ascii_lowercase, 10),
        "¤": lambda: letters(string.ascii_letters + string.digits, 40),
        "¬": lambda: letters("0123456789abcdef", 32),
    }

    def filled(number, form):
        password = makers["§"]()

        def secret(sign):
            value = password if sign[0] == "§" else makers[sign[0]]()
            secrets[value] = form
            return value

        return re.sub("[§¶¤¬]", secret, form).replace("№", str(number))

    return "".join(filled(number, form) + "\n" for number, form in enumerate(forms)), secrets


def leaked(secrets, output):
    """The forms of which the start or the end of a secret shows."""
    return sorted({form for secret, form in secrets.items() if secret[:7] in output or secret[-7:] in output})
